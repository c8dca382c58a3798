"""Real programs, each shown by the report to have drawn from fastrand."""

import shutil
import subprocess
import uuid

import pytest

from tests.dropin.support import PYTHON, reported, served, succeed
from tools import postgres

HANDSHAKE = """
import os, socket, ssl
server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
server.load_cert_chain("certificate", "key")
client.load_verify_locations("certificate")
near, far = socket.socketpair()
if not os.fork():
    server.wrap_socket(far, server_side=True).sendall(b"hello")
    os._exit(0)
print(client.wrap_socket(near, server_hostname="localhost").recv(5).decode())
os.wait()
"""
FORKS = """
import os, ssl
ssl.RAND_bytes(16)
for _ in range(8):
    if not os.fork():
        os.write(1, f"{ssl.RAND_bytes(16).hex()} {os.urandom(16).hex()} ".encode())
        os._exit(0)
    os.wait()
"""


def test_openssl_rand():
    output, routes = reported("openssl", "rand", "-hex", "1000")
    assert len(output) == 2001 and routes["OpenSSL"] == (1, 1000)


@pytest.mark.parametrize("key", ["rsa:2048", "ed25519"])
def test_key_generation_and_a_tls_handshake(tmp_path, key):
    request = ["req", "-x509", "-noenc", "-subj", "/CN=localhost", "-newkey", key]
    files = ["-keyout", "key", "-out", "certificate"]
    assert reported("openssl", *request, *files, cwd=tmp_path)[1]["OpenSSL"][1] >= 32
    succeed("openssl", "pkey", "-check", "-in", tmp_path / "key")
    output, routes = reported(*PYTHON, HANDSHAKE, cwd=tmp_path)
    assert output == "hello\n" and routes["OpenSSL"][1] >= 4 * 32


def test_python_across_fork():
    output, routes = reported(*PYTHON, FORKS)
    assert len(set(output.split())) == 16
    assert routes["OpenSSL"] == (9, 9 * 16) and routes["getrandom"][0] >= 8


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_node():
    script = "for (let i = 0; i < 100; i++) console.log(crypto.randomBytes(16).toString('hex'))"
    output, routes = reported("node", "-e", f"const crypto = require('crypto'); {script}")
    assert len(set(output.split())) == 100 and routes["OpenSSL"][0] >= 100


@pytest.mark.skipif(not postgres.find_programs(), reason="PostgreSQL is not installed")
def test_postgresql_with_several_back_ends():
    query = "select gen_random_uuid() from generate_series(1, 5000)"
    with postgres.new_server(postgres.find_programs()) as server:
        with server.running(["run", "--report"]):
            clients = [
                subprocess.Popen(server.client(query), stdout=subprocess.PIPE, text=True)
                for _ in range(4)
            ]
            ids = [line for client in clients for line in client.communicate()[0].split()]
        assert len({uuid.UUID(line) for line in ids}) == 20000
        assert served(server.log.read_text())["OpenSSL"][0] >= 20000
