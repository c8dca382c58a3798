# promtool test rules daemon/monitoring/alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a daemon that is down, but not one that restarted
    interval: 1m
    input_series:
      - { series: 'up{job="fastrand", instance="down"}', values: 0x20 }
      - { series: 'up{job="fastrand", instance="restarted"}', values: 1x8 0 0 1x9 }
      - { series: 'up{job="other", instance="down"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 10m
        alertname: FastrandDaemonDown
        exp_alerts:
          - exp_labels: { severity: warning, job: fastrand, instance: down }
            exp_annotations:
              summary: fastrandd does not answer. The device still reseeds from the kernel.

  - name: the daemon's own troubles
    interval: 1m
    input_series:
      - { series: 'fastrand_daemon_healthy{instance="bad"}', values: 0x20 }
      - { series: 'fastrand_daemon_healthy{instance="good"}', values: 1x20 }
      - { series: 'fastrand_daemon_reload_failed{instance="bad"}', values: 1x20 }
      - { series: 'fastrand_daemon_reload_failed{instance="good"}', values: 0x20 }
      - { series: 'fastrand_module_loaded{instance="bad"}', values: 1x20 }
      - { series: 'fastrand_module_loaded{instance="good"}', values: 1x20 }
      - { series: 'fastrand_bytes_total{instance="good"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 10m
        alertname: FastrandNotFed
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations:
              summary: fastrandd is not feeding the module. Its /healthz says why.
      - eval_time: 10m
        alertname: FastrandReloadFailed
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations:
              summary: The configuration file is bad, and fastrandd would not start with it.
      - eval_time: 10m
        alertname: FastrandCountersUnreadable
        exp_alerts:
          - exp_labels: { severity: info, instance: bad }
            exp_annotations:
              summary: fastrandd cannot read the module's counters. Is the udev rule installed?

  - name: a source that stays failed or keeps failing, but not one false alarm
    interval: 1m
    input_series:
      - { series: 'fastrand_source_state{source="stuck", state="failed"}', values: 1x60 }
      - { series: 'fastrand_source_failures_total{source="stuck"}', values: 0+1x60 }
      - { series: 'fastrand_source_state{source="held", state="failed"}', values: 1x60 }
      - { series: 'fastrand_source_failures_total{source="held"}', values: 9x60 }
      - { series: 'fastrand_source_state{source="flaky", state="failed"}', values: 0x60 }
      - { series: 'fastrand_source_failures_total{source="flaky"}', values: 0+1x60 }
      - { series: 'fastrand_source_state{source="once", state="failed"}', values: 0x30 1 0x28 }
      - { series: 'fastrand_source_failures_total{source="once"}', values: 0x30 1x29 }
    alert_rule_test:
      - eval_time: 50m
        alertname: FastrandSourceFailing
        exp_alerts:
          - exp_labels: { severity: warning, source: stuck }
            exp_annotations: { summary: Source stuck fails its health tests or cannot be read. }
          - exp_labels: { severity: warning, source: held }
            exp_annotations: { summary: Source held fails its health tests or cannot be read. }
          - exp_labels: { severity: warning, source: flaky }
            exp_annotations: { summary: Source flaky fails its health tests or cannot be read. }

  - name: an unplugged source, but not a used-up file or absent hardware
    interval: 1m
    input_series:
      - { series: fastrand_daemon_interval_seconds, values: 30x30 }
      - { series: 'fastrand_source_last_success_timestamp_seconds{source="usb"}', values: 60x30 }
      - { series: 'fastrand_source_state{source="usb", state="exhausted"}', values: 0x30 }
      - { series: 'fastrand_source_last_success_timestamp_seconds{source="file"}', values: 60x30 }
      - { series: 'fastrand_source_state{source="file", state="exhausted"}', values: 1x30 }
      - { series: 'fastrand_source_last_success_timestamp_seconds{source="cpu"}', values: 0+60x30 }
      - { series: 'fastrand_source_state{source="hwrng", state="missing"}', values: 1x30 }
    alert_rule_test:
      - { eval_time: 10m, alertname: FastrandSourceSilent, exp_alerts: [] }
      - eval_time: 25m
        alertname: FastrandSourceSilent
        exp_alerts:
          - exp_labels: { severity: warning, source: usb }
            exp_annotations: { summary: Source usb has stopped delivering. }

  - name: clones that are detected below the level that a target requires
    interval: 1m
    input_series:
      - { series: 'fastrand_module_loaded{instance="metal"}', values: 1x10 }
      - { series: 'fastrand_kernel_protection_info{instance="metal", by="none"}', values: 1x10 }
      - { series: 'fastrand_module_loaded{instance="a", require_clones="immediate"}', values: 1x10 }
      - series: fastrand_kernel_protection_info{instance="a", require_clones="immediate", by="module"}
        values: 1x10
      - { series: 'fastrand_module_loaded{instance="b", require_clones="reported"}', values: 1x10 }
      - series: fastrand_kernel_protection_info{instance="b", require_clones="reported", by="notice"}
        values: 1x10
      - { series: 'fastrand_module_loaded{instance="c", require_clones="immediate"}', values: 1x10 }
      - series: fastrand_kernel_protection_info{instance="c", require_clones="immediate", by="notice"}
        values: 1x10
    alert_rule_test:
      - eval_time: 8m
        alertname: FastrandClonesUndetected
        exp_alerts:
          - exp_labels: { severity: critical, instance: c, require_clones: immediate }
            exp_annotations:
              summary: A clone of this machine could repeat random bytes. See `fastrand status`.

  - name: a wrong answer, at once
    interval: 1m
    input_series:
      - { series: 'fastrand_selftest_failed{instance="bad"}', values: 0x9 1x5 }
      - { series: 'fastrand_selftest_failed{instance="good"}', values: 0x15 }
    alert_rule_test:
      - { eval_time: 9m, alertname: FastrandSelftestFailed, exp_alerts: [] }
      - eval_time: 10m
        alertname: FastrandSelftestFailed
        exp_alerts:
          - exp_labels: { severity: critical, instance: bad }
            exp_annotations:
              summary: A cipher of the module gave a wrong answer. Its devices give no output.

  - name: self-tests that have stopped, but not a module that cannot repeat them
    interval: 1m
    input_series:
      - { series: 'fastrand_daemon_selftest_interval_seconds{instance="bad"}', values: 3600x200 }
      - { series: 'fastrand_last_selftest_timestamp_seconds{instance="bad"}', values: 1x200 }
      - { series: 'fastrand_daemon_selftest_interval_seconds{instance="good"}', values: 3600x200 }
      - { series: 'fastrand_last_selftest_timestamp_seconds{instance="good"}', values: 1+60x200 }
      - { series: 'fastrand_daemon_selftest_interval_seconds{instance="old"}', values: 3600x200 }
    alert_rule_test:
      - { eval_time: 170m, alertname: FastrandSelftestOverdue, exp_alerts: [] }
      - eval_time: 190m
        alertname: FastrandSelftestOverdue
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations:
              summary: The module's self-tests no longer run. The daemon's log says why.
