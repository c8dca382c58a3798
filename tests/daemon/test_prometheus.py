"""The metrics and alert rules, judged by Prometheus itself."""

import http.client
import json
import os
import re
import socket
import subprocess
from contextlib import closing
from urllib.parse import urlencode

import pytest

from tests.daemon.sandbox import wait_for
from tools.paths import ROOT

AWKWARD = b'a"} 1 \\n \xff\x1b\xc3\xa9'
AWKWARD_AS_TEXT = 'a"} 1 \\n \\xff\\x1bé'


@pytest.fixture
def awkward(daemon):
    """A running daemon with awkward bytes wherever a name can come from."""
    device = daemon.sysfs / "class/misc/fastrand"
    (device / "driver").write_bytes(AWKWARD + b"\nforged 1\n")
    (device / os.fsdecode(b"counters/reseeds_\n" + AWKWARD)).write_text("3\n")
    daemon.configure(daemon.file(os.fsdecode(AWKWARD), os.urandom(2000)), built_in=["getrandom"])
    daemon.start("--listen=127.0.0.1:0")
    daemon.wait_for_source(AWKWARD_AS_TEXT, state="exhausted")
    return daemon


def test_names_stay_text_in_json_and_logs(awkward):
    status = awkward.status()
    assert status["sources"][1]["path"] == f"{awkward.folder}/{AWKWARD_AS_TEXT}"
    assert status["module"]["driver"] == f"{AWKWARD_AS_TEXT}\\x0aforged 1"
    assert status["module"]["reseeds"][f"\\x0a{AWKWARD_AS_TEXT}"] == 3
    awkward.wait_for_log(f"\nfastrandd: source {AWKWARD_AS_TEXT}: ok\n")


def test_promtool_accepts_the_metrics(awkward, prometheus_bin):
    metrics = awkward.request("/metrics")[1].encode()
    subprocess.run([prometheus_bin / "promtool", "check", "metrics"], input=metrics, check=True)


def test_alert_rules_pass_their_tests(prometheus_bin):
    rules = ROOT / "daemon/monitoring/alerts_test.yml"
    command = [prometheus_bin / "promtool", "test", "rules", rules]
    subprocess.run(command, check=True)


def test_alerts_and_manual_agree_with_the_metrics(awkward):
    served = set(re.findall(r"(?m)^fastrand_\w+", awkward.request("/metrics")[1]))
    alerts = (ROOT / "daemon/monitoring/alerts.yml").read_text()
    manual = (ROOT / "man/fastrandd.8.scd").read_text().replace("\\_", "_")
    assert set(re.findall(r"fastrand_\w+", alerts)) <= served
    assert set(re.findall(r"fastrand_\w+", manual)) == served


def test_prometheus_scrapes_it(awkward, prometheus_bin, tmp_path):
    job = {"job_name": "fastrand", "static_configs": [{"targets": [f"127.0.0.1:{awkward.port()}"]}]}
    config = {"global": {"scrape_interval": "500ms"}, "scrape_configs": [job]}
    (tmp_path / "prometheus.yml").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = f"127.0.0.1:{unused.getsockname()[1]}"

    def query(expression):
        with closing(http.client.HTTPConnection(address, timeout=30)) as api:
            try:
                api.request("GET", f"/api/v1/query?{urlencode({'query': expression})}")
            except ConnectionRefusedError:
                return []
            response = api.getresponse()
            return json.load(response)["data"]["result"] if response.status == 200 else []

    command = [
        prometheus_bin / "prometheus",
        f"--config.file={tmp_path}/prometheus.yml",
        f"--storage.tsdb.path={tmp_path}/data",
        f"--web.listen-address={address}",
    ]
    with subprocess.Popen(command) as prometheus:
        try:
            [reads] = wait_for(lambda: query("fastrand_reads_total"), timeout=120)
            fed = {
                r["metric"]["source"]: r["value"][1] for r in query("fastrand_source_bytes_total")
            }
            [info] = query("fastrand_module_info")
        finally:
            prometheus.kill()
    assert reads["value"][1] == "42"
    assert fed[AWKWARD_AS_TEXT] == "2000"
    assert info["metric"]["driver"] == f"{AWKWARD_AS_TEXT}\\x0aforged 1"
