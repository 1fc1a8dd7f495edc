"""What the VM and native executables both link. None of it calls Python."""
