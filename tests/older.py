"""Release 1.0.0 itself, taken from its commit and run in a process of its own."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from kit import ROOT

COMMIT = "4180dc4"
PROGRAM = """
import json, sys, msgspec, warledger
assert not hasattr(warledger, "Stale"), "this is not 1.0.0"
for line in sys.stdin:
    try:
        answer = {"value": eval(json.loads(line))}
    except warledger.LedgerError as error:
        answer = {"error": type(error).__name__}
    print(json.dumps(msgspec.to_builtins(answer)), flush=True)
"""


class OlderRelease:
    def __init__(self, folder):
        command = ["git", "-C", ROOT, "archive", "--format=zip", COMMIT, "rules", "ledger"]
        archive = shutil.which("git") and subprocess.run(command, capture_output=True, check=False).stdout
        if not archive:
            pytest.skip(f"needs git, and the commit {COMMIT}")
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        path = os.pathsep.join(str(folder / name) for name in ("rules", "ledger"))
        self.process = subprocess.Popen(
            [sys.executable, "-c", PROGRAM],
            env=os.environ | {"PYTHONPATH": path, "XDG_STATE_HOME": str(folder / "state")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def ask(self, expression):
        """The value as JSON has it, or the name of the error."""
        print(json.dumps(expression), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        return answer.get("error") or answer["value"]

    def call(self, path, method):
        return self.ask(f"warledger.open({os.path.abspath(path)!r}).{method}")  # noqa: PTH100

    def close(self):
        self.process.communicate()
