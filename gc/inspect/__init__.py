"""Looks at a heap under any collector: the verifier, the census, profiles and a test mutator."""
