"""`python -m gvm.buildglue [PRODUCT]` builds one product, or all that are stale."""

from __future__ import annotations

import argparse
import compileall
import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from gvm.buildglue import checkout, files, products
from gvm.buildglue.checkout import BuildError


def _build_everything(extensions: list[str]) -> None:
    for folder in ("gvm", "buildglue", *files.FOLDERS):
        compileall.compile_dir(files.ROOT / folder, quiet=1)
    if not all(map(checkout.is_fresh, ["runtime", *extensions])):
        _compile_native_code()
    _build_stale(["passes"])  # Before the Basis, since they compile it.
    data = [name for name in products.NAMES if name not in ("passes", "runtime")]
    # What is left of the native code is linking, which goes on beside the Basis. With compiled
    # passes loaded, each extension's stamp would list all their sources.
    with ThreadPoolExecutor(1) as pool:
        linking = pool.submit(_build_stale, [*extensions, "runtime"], GVM_PASSES="python")
        _build_stale(data)
        linking.result()


def _build_stale(names: list[str], **variables: str) -> None:
    for product in names:
        if checkout.is_fresh(product):
            continue
        print(f"gvm: building {product}\n", end="", flush=True)  # In one piece, despite threads.
        # A process each, so that a stamp lists only the modules that its recipe imported.
        command = [sys.executable, "-m", "gvm.buildglue", product]
        if subprocess.call(command, cwd=files.ROOT, env=os.environ | variables):
            raise BuildError(f"could not build {product}")


def _compile_native_code() -> None:
    from gvm.buildglue.native import compile_everything  # Usually nothing is stale.

    compile_everything()


def main() -> int:
    gc.set_threshold(100_000)  # A build makes large trees, and little cyclic garbage.
    extensions = [files.module_name(path) for path in files.extension_sources()]
    parser = argparse.ArgumentParser(prog="python -m gvm.buildglue")
    choices = ["all", "tree", *products.NAMES, *extensions]
    parser.add_argument("product", nargs="?", default="all", choices=choices)
    product = parser.parse_args().product
    try:
        if product == "all":
            _build_everything(extensions)
        elif product == "tree":
            files.link_tree()
        else:
            products.build(product)
    except BuildError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
