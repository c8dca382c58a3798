"""Asking the module to repeat its self-tests. A mock answers here, and the module in a guest."""

import errno

from tests.daemon.sandbox import wait_for

OFTEN = "--selftest-interval=10ms"


def answer_with(daemon, error):
    (daemon.folder / "answer").write_text(str(error))
    (daemon.folder / "answer").rename(daemon.folder / "selftest")


def requests(daemon):
    return len((daemon.folder / "requests").read_text())


def wait_for_result(daemon, result):
    wait_for(lambda: daemon.status()["selftest"] == result)


def test_it_asks_at_start_and_then_hourly_whatever_the_reloads(daemon):
    answer_with(daemon, 0)
    daemon.start_on_mock_system()
    wait_for_result(daemon, "passed")
    daemon.reload()
    daemon.wait_for_feeds(5)
    assert requests(daemon) == 1
    assert daemon.status()["selftest_interval"] == 3600
    assert "\nfastrand_daemon_selftest_interval_seconds 3600\n" in daemon.request("/metrics")[1]


def test_each_answer_is_exported_and_logged_once(daemon):
    answer_with(daemon, 0)
    # With no feed to wake it.
    daemon.configure("", built_in=["getrandom"], interval="1h")
    daemon.start_on_mock_system(OFTEN)
    for error, result, line in [
        (0, "passed", "passed its self-tests"),
        (errno.ENOMEM, "error", "self-tests: Cannot allocate memory"),
        (errno.EBADMSG, "failed", "failed its self-tests"),
    ]:
        answer_with(daemon, error)
        wait_for_result(daemon, result)
        target = requests(daemon) + 3
        wait_for(lambda target=target: requests(daemon) >= target)
        assert daemon.wait_for_log(line).count(line) == 1
    assert daemon.request("/healthz") == (503, "a cipher of the module failed its self-test\n")


def test_an_older_module_is_no_fault_and_is_asked_once(daemon):
    answer_with(daemon, errno.ENOTTY)
    daemon.start_on_mock_system(OFTEN)
    wait_for_result(daemon, "unsupported")
    daemon.wait_for_feeds(5)
    assert daemon.status()["healthy"]
    assert requests(daemon) == 1


def test_selftest_that_hangs_stops_neither_feeding_nor_shutdown(daemon):
    (daemon.folder / "hang-selftest").touch()
    daemon.start_on_mock_system(OFTEN)
    wait_for((daemon.folder / "hanging").exists)
    daemon.wait_for_feeds(5)
    assert (daemon.status()["selftest"], requests(daemon)) == (None, 1)
    assert daemon.stop() == 0


def test_the_modules_verdict_is_a_metric(daemon):
    daemon.start()
    assert "\nfastrand_selftest_failed 0\n" in daemon.request("/metrics")[1]
    (daemon.sysfs / "class/misc/fastrand/selftest").write_text("failed\n")
    assert "\nfastrand_selftest_failed 1\n" in daemon.request("/metrics")[1]
    assert daemon.status()["module"]["selftest"] == "failed"
    assert daemon.request("/healthz") == (503, "a cipher of the module failed its self-test\n")
    assert daemon.status()["healthy"] is False
