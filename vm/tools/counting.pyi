from gvm.vm.machine import Machine

def count_runs(machine: Machine, image: bytes) -> dict[tuple[int, int], int]:
    """Run the image slowly, then close the machine. Gives counts by first op and length."""
