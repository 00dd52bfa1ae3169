# The C types for packed.py.

cimport cython


@cython.final
cdef class PackedLine:
    cdef public list routes, rounds, views
    cdef public dict marks, comments, variations, misnamed

    cpdef list comments_at(self, index)


@cython.final
cdef class Movetext:
    cdef readonly PackedLine line
    cdef public bint is_plain, is_editable
    cdef object _find_spans


@cython.final
cdef class SpanFinder:
    cdef readonly Movetext movetext
    cdef Py_ssize_t _times_asked
    cdef dict _all


@cython.locals(items=Py_ssize_t, characters=Py_ssize_t, waiting=list, line=PackedLine,
               route=bytes, comments=list)
cpdef size_bound(list lines, list texts)
