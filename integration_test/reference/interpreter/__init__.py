"""docs/language.md and subscripts.md as a slow interpreter that shares nothing with the compiler.

It defines results, not diagnostics: it rejects fewer programs than the compiler must, its
random() draws other numbers, and it has no show().
"""
