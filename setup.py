"""Maps the top-level folders into the `gvm` package, and hands the build to buildglue/."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

sys.path.insert(0, str(Path(__file__).resolve().parent))

from gvm.buildglue import checkout, files

# An editable install needs only the root on the path: gvm/__init__.py finds the other folders.
EDITABLE = "editable_wheel" in sys.argv
BUILD_BASE = "build/setuptools"

if "bdist_wheel" in sys.argv:  # Or else files that were since deleted would be in the wheel.
    shutil.rmtree(BUILD_BASE, ignore_errors=True)


class BuildProducts(build_ext):
    def run(self) -> None:
        if EDITABLE:
            return  # A checkout builds what it needs when it needs it.
        if subprocess.call([sys.executable, "-m", "gvm.buildglue"], cwd=files.ROOT):
            raise SystemExit("error: could not build gvm")
        package = Path(self.build_lib) / "gvm"
        skip = shutil.ignore_patterns("__pycache__", ".*")
        for folder in (checkout.PRODUCTS, checkout.PASSES):
            shutil.copytree(folder, package, ignore=skip, dirs_exist_ok=True)


def package_folders() -> dict[str, str]:
    """Every folder of sources is a package, even one that holds only SML."""
    folders = {Path(source).parent for source in files.sources("gvm", *files.FOLDERS)}
    return {
        ".".join(folder.parts if folder.parts[0] == "gvm" else ("gvm", *folder.parts)): str(folder)
        for folder in sorted(folders)
    }


setup(
    packages=["gvm"] if EDITABLE else list(package_folders()),
    package_dir={"": "."} if EDITABLE else package_folders(),
    package_data={"": ["*"]},
    exclude_package_data={"": ["*.pyx", "*.pyc"]},
    include_package_data=False,
    ext_modules=[Extension("gvm.vm.machine", [])],  # Marks the wheel as one for this platform.
    cmdclass={"build_ext": BuildProducts},
    options={"build": {"build_base": BUILD_BASE}},
)
