"""Rewrites a program so that it can be watched as it runs. Other compilations load none of it.

recording     keeps the types and scopes that the typed tree forgets
code          builds pieces of typed tree
instances     what is known of each function, and of the types that it is used at
type_passing  tells each polymorphic function and functor at which types it is used
actual_types  what type variables and functors' parameters stand for in one call
tracing       `--trace`; gvm/debugger builds on the same
"""
