"""Teach Numba to compile code that uses ordinary dataclasses and their methods.

This is what lets the loop and the rules compile exactly as they are written. A dataclass becomes
a struct passed by value, its arrays become bare pointers, and every call is inlined. Numba's own
`jitclass` would need its decorator in each learner's file, and cannot be cached on disk.
"""

import operator
from bisect import bisect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from inspect import Parameter, Signature
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr

from ai.reinforcement._fast.compiled.rows import Row
from ai.reinforcement._fast.compiled.tables import bisect_without_branches
from ai.reinforcement.learners.agent import best_action, epsilon_of

INLINED = {"forceinline": True, "no_cfunc_wrapper": True}
OPERATIONS: dict[str, Callable[..., Any]] = {
    "__getitem__": operator.getitem,
    "__setitem__": operator.setitem,
    "__contains__": operator.contains,
    "__len__": len,
    "__next__": next,
    "__max__": max,
    "__best_action__": best_action,
    "__epsilon__": epsilon_of,
}


class Struct(types.Type):
    """The Numba type of one dataclass, given the types of its fields."""

    def __init__(self, cls: type, members: dict[str, Any]) -> None:
        self.cls, self.members = cls, members
        super().__init__(f"{cls.__qualname__}({', '.join(map(str, members.values()))})")

    @property
    def key(self) -> tuple[Any, ...]:
        return self.cls, *self.members.values()

    @property
    def mangling_args(self) -> tuple[str, tuple[int]]:
        return self.cls.__name__, (self._code,)


def type_of(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return types.CPointer(numba.from_dtype(value.dtype))
    if is_dataclass(value):
        members = {field.name: type_of(getattr(value, field.name)) for field in fields(value)}
        return Struct(type(value), members)
    return numba.typeof(value)


@cache
def allow_function(function: Callable[..., Any]) -> None:
    if function not in OPERATIONS.values():
        extending.register_jitable(**INLINED)(function)


def allow_method(name: str, method: Callable[..., Any]) -> None:
    _allow_methods_named(name, method.__code__.co_argcount)


@cache
def _allow_methods_named(name: str, nb_parameters: int) -> None:
    def find(self: Any, *arguments: Any) -> Any:
        return getattr(self.cls, name, None) if isinstance(self, Struct) else None

    # Numba arranges the arguments of a call after the signature of this function.
    names = ["self", *(f"argument_{index}" for index in range(1, nb_parameters))]
    parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in names]
    vars(find)["__signature__"] = Signature(parameters)
    if name in OPERATIONS:
        extending.overload(OPERATIONS[name], strict=False, jit_options=INLINED)(find)
    else:
        extending.overload_method(Struct, name, strict=False, jit_options=INLINED)(find)


@extending.register_model(Struct)
class _Model(extending.models.StructModel):
    def __init__(self, manager: Any, struct: Struct) -> None:
        super().__init__(manager, struct, list(struct.members.items()))


@infer_getattr
class _Attributes(AttributeTemplate):
    """Fields, and class-level flags as constants."""

    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        if name in struct.members:
            return struct.members[name]
        return types.boolean if isinstance(getattr(struct.cls, name, None), bool) else None


@lower_getattr_generic(Struct)
def _get_attribute(context: Any, builder: Any, struct: Struct, value: Any, name: str) -> Any:
    if name in struct.members:
        return builder.extract_value(value, list(struct.members).index(name))
    return context.get_constant(types.boolean, getattr(struct.cls, name))


@extending.unbox(Struct)
def _unbox(struct: Struct, instance: Any, c: Any) -> Any:
    members = []
    for name, member in struct.members.items():
        attribute = c.pyapi.object_getattr_string(instance, name)
        if isinstance(member, types.CPointer):
            array = types.Array(member.dtype, 1, "C")
            native = c.unbox(array, attribute).value
            members.append(c.context.make_array(array)(c.context, c.builder, native).data)
            # The dataclass keeps the array alive for the length of the call.
            c.context.nrt.decref(c.builder, array, native)
        else:
            members.append(c.unbox(member, attribute).value)
        c.pyapi.decref(attribute)
    failed = cgutils.is_not_null(c.builder, c.pyapi.err_occurred())
    return extending.NativeValue(cgutils.make_anonymous_struct(c.builder, members), failed)


@extending.type_callable(Row)
def _type_row(context: Any) -> Callable[..., Struct]:
    return lambda rows, state, first, size: Struct(
        Row, {"rows": rows, "state": state, "first": first, "size": size}
    )


@extending.lower_builtin(Row, Struct, types.Integer, types.Integer, types.Integer)
def _make_row(context: Any, builder: Any, signature: Any, members: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, members)


@extending.intrinsic
def _prefetch(context: Any, pointer: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(builder.gep(arguments[0], [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(prefetch, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return types.void(pointer, index), generate


@extending.overload(bisect, strict=False, jit_options=INLINED)
def _bisect(thresholds: Any, value: Any, low: Any, high: Any) -> Any:
    def search(thresholds: Any, value: Any, low: Any, high: Any) -> Any:
        _prefetch(thresholds.next_states, low)
        _prefetch(thresholds.rewards, low)
        return bisect_without_branches(thresholds.numbers, value, low, high)

    return search if isinstance(thresholds, Struct) else None
