"""The guest's end of the runner, on which every other guest test relies."""

import base64
import time

from tests.vm.targets import TARGETS


def test_a_script_arrives_whole_while_orphans_end():
    line = base64.b64encode(b"echo whole") + b"\n"
    with TARGETS["6.12"].boot(cpus=1) as guest:
        guest.run("while :; do (/busybox/usleep 1000 &); done &")
        for start in range(0, len(line), 4):
            guest._agent.sendall(line[start : start + 4])
            time.sleep(0.2)
        assert guest.receive().output == "whole"
