"""Documentation for the editor and the top level. Nothing here is read until it is asked for.

sentences   reads the `.txt` files, which have a sentence for each built-in name
built_in    tells which built-in name a binding is, however it was reached
comments    finds the comment that documents a declaration of the user's
summaries   writes a binding as a specification
"""
