"""A graph reducer for the core language, which can show the program after each step.

typed tree -> graph (building) -> smaller graph (reduction, basis) -> phrases -> line or tree
"""
