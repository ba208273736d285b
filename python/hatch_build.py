"""Builds the server into the wheel, and puts its sources into the sdist.

GOOS and GOARCH choose another platform's wheel, as they do for Go itself.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so one Linux wheel serves glibc and musl alike.
PLATFORMS = {
    "linux/amd64": "manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}
GO_SOURCES = ["go.mod", "go.sum", "api", "cmd", "encoding", "env"]


class ServerHook(BuildHookInterface):  # type: ignore[type-arg,unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        module = root / "go" if (root / "go").is_dir() else root.parent
        if self.target_name == "sdist":
            for name in GO_SOURCES:
                build_data["force_include"][str(module / name)] = f"go/{name}"
            return

        if shutil.which("go") is None:
            sys.exit("longline: building from source needs Go on PATH (https://go.dev/dl); or install a wheel")
        platform = "/".join(subprocess.check_output(["go", "env", "GOOS", "GOARCH"], text=True).split())
        if platform not in PLATFORMS:
            sys.exit(f"longline: {platform} is not supported; these are: {', '.join(PLATFORMS)}")
        name = "longline.exe" if platform.startswith("windows") else "longline"
        if version == "editable":
            binary = root / "src" / "longline" / "bin" / name
        else:
            self.scratch = tempfile.TemporaryDirectory()
            binary = Path(self.scratch.name) / name
            build_data["force_include"][str(binary)] = f"longline/bin/{name}"
            here = {key: value for key, value in os.environ.items() if key not in ("GOOS", "GOARCH")}
            notices = subprocess.check_output(["go", "run", "./cmd/notices", platform], cwd=module, env=here)
            binary.with_name("NOTICES.txt").write_bytes(notices)
            build_data["force_include"][str(binary.with_name("NOTICES.txt"))] = "longline/bin/NOTICES.txt"
        flags = ["-trimpath", "-buildvcs=false", "-tags=nomsgpack", "-ldflags=-s -w"]
        environment = {**os.environ, "CGO_ENABLED": "0"}
        subprocess.run(["go", "build", *flags, "-o", binary, "./cmd/longline"], cwd=module, env=environment, check=True)
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{PLATFORMS[platform]}"
