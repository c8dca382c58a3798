# Example alert rules for Prometheus. They assume a scrape job named fastrand.
groups:
  - name: fastrand
    rules:
      - alert: FastrandDaemonDown
        expr: up{job="fastrand"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: fastrandd does not answer. The device still reseeds from the kernel.

      - alert: FastrandNotFed
        expr: fastrand_daemon_healthy == 0 unless fastrand_selftest_failed == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: fastrandd is not feeding the module. Its /healthz says why.

      # The second half catches a source that fails now and then, and recovers each time.
      - alert: FastrandSourceFailing
        expr: >
          max without (state) (fastrand_source_state{state="failed"}) == 1
          or increase(fastrand_source_failures_total[1h]) > 2
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Source {{ $labels.source }} fails its health tests or cannot be read.

      # A source that never delivered has no timestamp, so absent hardware raises nothing.
      - alert: FastrandSourceSilent
        expr: >
          time() - fastrand_source_last_success_timestamp_seconds
            > ignoring (source) group_left 20 * fastrand_daemon_interval_seconds
          unless ignoring (state) fastrand_source_state{state=~"failed|exhausted"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Source {{ $labels.source }} has stopped delivering.

      - alert: FastrandSelftestFailed
        expr: fastrand_selftest_failed == 1
        labels:
          severity: critical
        annotations:
          summary: A cipher of the module gave a wrong answer. Its devices give no output.

      # A module that tests itself only as it loads has no timestamp, and raises nothing.
      - alert: FastrandSelftestOverdue
        expr: >
          time() - fastrand_last_selftest_timestamp_seconds
            > 3 * fastrand_daemon_selftest_interval_seconds
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The module's self-tests no longer run. The daemon's log says why.

      # For targets that the scrape configuration gives the label require_clones. The rule is that of
      # `fastrand status --require-clones`.
      - alert: FastrandClonesUndetected
        expr: >
          fastrand_module_loaded{require_clones=~"reported|immediate"}
          unless ignoring (by) fastrand_kernel_protection_info{by="module"}
          unless ignoring (by) fastrand_kernel_protection_info{by="notice", require_clones="reported"}
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A clone of this machine could repeat random bytes. See `fastrand status`.

      - alert: FastrandReloadFailed
        expr: fastrand_daemon_reload_failed == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The configuration file is bad, and fastrandd would not start with it.

      - alert: FastrandCountersUnreadable
        expr: fastrand_module_loaded unless fastrand_bytes_total
        for: 5m
        labels:
          severity: info
        annotations:
          summary: fastrandd cannot read the module's counters. Is the udev rule installed?
