"""Statements, procedures, and the compilation as a whole."""

from collections import defaultdict

from pakt.toolchain.pli.check import files, tree
from pakt.toolchain.pli.check.symbols import Label, Procedure, Variable
from pakt.toolchain.pli.check.types import String, is_characters
from pakt.toolchain.pli.diagnostics import SourceError
from pakt.toolchain.pli.ir import callgraph
from pakt.toolchain.pli.ir.model import EQUAL, HIGH, LOW, RARELY, Block, Function, Landing, Origin, Unit, Value, const
from pakt.toolchain.pli.lower.calls import Calls, calls_other_compilations, is_returned_in_storage
from pakt.toolchain.pli.lower.moves import Bytes
from pakt.toolchain.pli.lower.places import Place
from pakt.toolchain.pli.lower.storage import Memory
from pakt.toolchain.pli.lower.values import needs_stack

MAIN_ENTRY = "IHEPROG"


def lower(program: tree.Program) -> Unit:
    functions = {each: Function(each.name, Origin(each.position, each.name)) for each in program.procedures}
    unit = Unit(list(functions.values()))
    outermost, first = program.procedures[0], unit.functions[0]
    first.is_exported, first.runs_once = True, outermost.is_main and not outermost.is_recursive
    first.external_names = [outermost.name, MAIN_ENTRY] if outermost.is_main else [outermost.name]
    for procedure, function in functions.items():
        if procedure.handles:
            function.is_exported = procedure.handles[1] != "ENDFILE" or calls_other_compilations(program)
    memory = Memory(program, unit, functions)
    unit.externals = [memory.object(variable, first) for variable in program.externals.values()]
    labels: dict[Label, Block] = defaultdict(Block)
    landings: dict[Label, Landing] = {}
    for procedure in program.procedures:
        _Statements(procedure, functions, unit, memory, labels, landings).lower()
    for label, landing in landings.items():
        _add_landing(landing, labels[label])
    _find_recursion(functions)
    return unit


def _add_landing(landing: Landing, target: Block) -> None:
    function = landing.function
    if not function.landings:
        function.blocks.insert(0, dispatch := Block())
        dispatch.finish(Value("dispatch", origin=function.origin), function.blocks[1])
    arrival = Block(predecessors=[function.blocks[0]])
    arrival.finish(Value("jump", origin=function.origin), target)
    function.blocks.append(arrival)
    function.blocks[0].successors.append(arrival)
    function.landings.append(landing)


def _find_recursion(functions: dict[Procedure, Function]) -> None:
    for function in callgraph.cycles({each: callgraph.callees(each) for each in functions.values()}):
        function.is_recursive, function.runs_once = True, False
    written = {function: procedure for procedure, function in functions.items() if not procedure.handles}
    by_name = {
        function: [
            call.symbol for call in function.calls() if isinstance(call.symbol, Function) and call.symbol in written
        ]
        for function in written
    }
    for function, reached in callgraph.cycles(by_name).items():
        procedure = written[function]
        is_declared = any(written[each].is_recursive for each in reached)
        if not procedure.is_recursive and (function in by_name[function] or not is_declared or procedure.sets_on_units):
            raise SourceError(procedure.position, f"{procedure.name} can be entered again while active: add RECURSIVE")


class _Statements(Calls):
    def __init__(
        self,
        procedure: Procedure,
        functions: dict[Procedure, Function],
        unit: Unit,
        memory: Memory,
        labels: dict[Label, Block],
        landings: dict[Label, Landing],
    ) -> None:
        super().__init__(procedure, functions, unit, memory)
        self._procedure = procedure
        self._labels = labels
        self._landings = landings
        self._result_address = unit.new_scalar(self.function)

    def lower(self) -> None:
        procedure = self._procedure
        homes: list[int | Variable | None] = [parameter.base for parameter in procedure.parameters]
        for parameter in procedure.parameters:
            homes += [parameter.hidden_length] if is_characters(parameter.type) else []
            homes += [each for bounds in parameter.dimensions for each in (bounds.lower, bounds.upper, bounds.stride)]
        words = [self.memory.object(home, self.function) if isinstance(home, Variable) else None for home in homes]
        if procedure.is_function and is_returned_in_storage(procedure.returns):
            words.insert(0, self._result_address)
        received = [(word, self.put(Value("param", number=number))) for number, word in enumerate(words) if word]
        for word, value in received:
            self.set(word, value)
        self._all(procedure.body)

    def _all(self, statements: list[tree.Statement]) -> None:
        for statement in statements:
            self._statement(statement)
            self.release_scratch()

    def _statement(self, statement: tree.Statement) -> None:
        match statement:
            case tree.At():
                self.origin = Origin(statement.position, self._procedure.name)
            case tree.Assign():
                self.assign(statement.target, statement.value)
            case tree.Spread(step=step, size=size):
                first = self.place(statement.target)
                rest = Bytes(first.address, const(size - step), first.region, size)
                self.copy(self.compute("add", first.address, step), first.region, rest)
            case tree.Evaluate():
                self.invoke(statement.call)
            case tree.If():
                self._if(statement)
            case tree.Define():
                self.enter(self._labels[statement.label])
            case tree.GoTo():
                self._go_to(statement.label)
            case tree.Return():
                self._return(statement.value)
            case tree.Fail():
                self.fail(statement.message)
            case tree.Establish(unit=unit):
                assert unit.handles
                cell = self.place(files.field(*unit.handles))
                self.store(cell.address, cell.region, self._token(unit))
            case tree.RaiseEndfile():
                self._raise_endfile(statement.file)

    def _if(self, statement: tree.If) -> None:
        yes, no, done = Block(), Block(), Block()
        if needs_stack(statement.condition):
            truth = self.value(statement.condition)
            self.release_scratch()
            self.branch(truth, LOW | HIGH, const(0), yes, no)
        else:
            self.decide(statement.condition, yes, no, RARELY if statement.is_rare else 0.5)
        origin = self.origin
        for block, body in ((yes, statement.then), (no, statement.otherwise)):
            self.origin = origin
            self.enter(block)
            self._all(body)
            self.jump(done)
        self.enter(done)

    def _go_to(self, label: Label) -> None:
        if label.block and label.block.procedure is not self._procedure:
            landing = self._landings.setdefault(label, Landing(self.functions[label.block.procedure]))
            self.finish(Value("leave", symbol=landing))
        else:
            self.jump(self._labels[label])

    def _return(self, value: tree.Expression | None) -> None:
        result, type = [], self._procedure.returns
        if value and is_returned_in_storage(type):
            assert isinstance(type, String)
            room = Place(self.get(self._result_address), self.memory.scratch, const(type.length or 0))
            self.assign_at(room, tree.Temporary(type, value), value)
        elif value:
            result = [self.value(value)]
        self.release_scratch()
        self.finish(Value("return", result))

    def _token(self, unit: Procedure) -> Value:
        """What a file's cell holds for an on-unit. Only one that other compilations may call needs an address."""
        function = self.functions[unit]
        return Value("code", symbol=function) if function.is_exported else const(list(self.functions).index(unit))

    def _raise_endfile(self, file: Variable) -> None:
        done = Block()
        current = self.value(files.field(file, "ENDFILE"))
        for unit, function in self.functions.items():
            if unit.handles == (file, "ENDFILE") and not function.is_exported:
                self.branch(current, EQUAL, self._token(unit), this := Block(), other := Block())
                self.enter(this)
                self.put(Value("call", symbol=function))
                self.jump(done)
                self.enter(other)
        self.invoke(tree.library_call("IHEENDF", (tree.Passing.ADDRESS, tree.refer(file))))
        if next(iter(self.functions)).is_main and not self.callbacks("IHEENDF"):
            self.finish(Value("halt"))
        self.enter(done)
