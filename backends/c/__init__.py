"""The C back end: adds explicit roots and heap checks to the low IR, and prints it as C."""
