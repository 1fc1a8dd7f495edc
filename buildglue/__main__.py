"""`python -m gvm.buildglue [PRODUCT]` builds one product, or all that are stale."""

from __future__ import annotations

import argparse
import compileall
import subprocess
import sys

from gvm.buildglue import checkout, files, products
from gvm.buildglue.checkout import BuildError


def _build_everything(extensions: list[str]) -> None:
    for folder in ("gvm", "buildglue", *files.FOLDERS):
        compileall.compile_dir(files.ROOT / folder, quiet=1)
    if not all(map(checkout.is_fresh, ["runtime", *extensions])):
        _compile_native_code()
    # The passes come before the Basis, since they compile it.
    for product in [*products.NAMES, *extensions]:
        if checkout.is_fresh(product):
            continue
        print(f"gvm: building {product}", flush=True)
        # A process each, so that a stamp lists only the modules that its recipe imported.
        if subprocess.call([sys.executable, "-m", "gvm.buildglue", product], cwd=files.ROOT):
            raise BuildError(f"could not build {product}")


def _compile_native_code() -> None:
    from gvm.buildglue.native import compile_everything  # Usually nothing is stale.

    compile_everything()


def main() -> int:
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
