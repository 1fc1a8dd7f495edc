"""The language server, `gvm lsp`. Only `protocol`, `connection` and `positions` know the protocol.

    connection      the order in which messages and background work are served
    protocol        each request, translated for the modules below
    workspace       the open files and their projects, found by `discovery`
    project         one project, kept checked; `loading` reads and parses it

The other modules answer one kind of question each, in byte offsets. Nothing here runs the user's
code: it is parsed and elaborated, and no command of a CM description is run.
"""
