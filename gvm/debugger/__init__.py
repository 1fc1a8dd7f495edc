"""The debugger. It runs an instrumented program on the ordinary machine, JIT included.

sites          the places where a program can stop, and what its frames hold there
instrumenting  rewrites the typed tree to keep frames and to test for a stop
expressions    checks what the user asks to evaluate, in the scope of a site
program        compiles and runs the program and those expressions
values         shows a value, and takes it apart
frames         reads a stopped program's frames
breakpoints    finds the sites that a breakpoint means
engine         runs, steps and stops
threads        keeps the engine out of the main thread
messages       reads and writes those of the Debug Adapter Protocol
inspecting     puts a stop's frames and values in its terms
adapter        answers its requests; the terminal's commands are in cli/debug_commands.py
"""
