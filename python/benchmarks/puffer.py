"""Builds PufferLib's Triple Triad. Its own build downloads raylib, which only its drawing needs."""

import subprocess
import sysconfig
from pathlib import Path

import numpy as np
from publish import ROOT

VERSION = "3.0.0"
_RAYLIB = """
#include <stdbool.h>
typedef struct { unsigned char r, g, b, a; } Color;
typedef struct { float x, y, width, height; } Rectangle;
#define PURPLE ((Color){0})
#define KEY_ESCAPE 0
"""
_CALLS = """InitWindow CloseWindow SetTargetFPS IsKeyDown BeginDrawing EndDrawing ClearBackground DrawText TextFormat
DrawRectangle DrawRectangleLines DrawRectangleLinesEx"""


def build() -> Path:
    """Returns the folder to import it from."""
    from unearth import PackageFinder

    source = ROOT / ".tools" / f"pufferlib-{VERSION}"
    folder = source / "pufferlib" / "ocean" / "tripletriad"
    built = folder / f"binding{sysconfig.get_config_var('EXT_SUFFIX')}"
    if not folder.exists():
        finder = PackageFinder()
        if (package := finder.find_best_match(f"pufferlib=={VERSION}").best) is None:
            raise SystemExit(f"cannot find the source of PufferLib {VERSION}")
        finder.download_and_unpack(package.link, source)
    if not built.exists():
        (folder / "raylib.h").write_text(_RAYLIB + "".join(f"#define {name}(...) 0\n" for name in _CALLS.split()))
        headers = f"-I{sysconfig.get_path('include')}", f"-I{np.get_include()}"
        flags = "-O2", "-flto", "-fwrapv", "-DNDEBUG", "-w", "-shared", "-fPIC"  # it optimises as its own build does
        subprocess.run(["cc", *flags, *headers, folder / "binding.c", "-o", built], check=True)
    return source
