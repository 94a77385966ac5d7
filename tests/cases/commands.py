from functools import partial

from cases import DECLINED, LEGACY, fires, quiet
from support import builder as b


def running(command, arguments=None, parameters=("Key = 7",)):
    return b.sequence("S", b.command("c", command, arguments), parameters=parameters)


def flow(stage=None, **more):
    return b.job("J", (stage or b.row_generator("g")) >> b.peek("p"), **more)


def triggered(command, condition):
    return b.sequence("S", b.command("c", command) >> b.when(condition) >> b.command("d", "true"))


def single_quoted_parameter():
    rule = "single-quoted-parameter"
    yes, no = partial(fires, rule), partial(quiet, rule)

    def requoted(title, before, after):
        return yes(title, running(before), fix="safe", fixed=(after,), formats=LEGACY)

    output = b.sequence("S", b.command("a", "ls") >> b.command("c", "echo '#a.$ReturnValue#'"))
    return [
        yes("a parameter", running("echo 'id=#Key#'"), says="Key", fix="safe"),
        requoted("the whole string", "echo '#Key#' x", 'echo "#Key#" x'),
        requoted("the rest stays literal", "awk '$1 == #Key# {print}' f", """awk '$1 == '"#Key#"' {print}' f"""),
        requoted("two side by side", "echo '#Key##Key#!'", """echo "#Key#""#Key#"'!'"""),
        requoted("two strings", "echo '#Key#''#Key#'", 'echo "#Key#""#Key#"'),
        requoted("among hashes", "sed 's#a##Key##' f", """sed 's#a#'"#Key#"'#' f"""),
        yes("in the arguments", running("echo", "'#Key#'"), fix="safe", fixed=('"#Key#"',), formats=LEGACY),
        yes("an activity's variable", output, fix="safe", formats=LEGACY),
        yes("a value with a dollar", running("echo '#Key#'", None, ["Key = a$b"]), fix="unsafe", formats=LEGACY),
        yes("a here-document", running("cat <<'END'\n#Key#\nEND"), fix=DECLINED),
        yes("an escaped string", running("echo $'a\\t#Key#\\n'"), fix=DECLINED),
        no("double quotes around single ones", running("sql \"a = '#Key#'\"")),
        no("no such parameter", running("sed 's#a#b#' f")),
        no("a job's subroutine", flow(before=("ExecSH", "echo '#Key#'"), parameters=["Key"])),
    ]


def legacy_command():
    rule = "legacy-command"
    yes, no = partial(fires, rule), partial(quiet, rule)
    built = b.user_variables("uv", {"Run": 'Tool : " rm " : "a.ds"'}) >> b.command("c", "#uv.Run#")
    routine = b.sequence("S", b.routine_activity("r", "ExecSH", {"InputArg": '"dsadmin -listenv P"'}))
    external = b.stage("x", "PxExternalSource", output=b.Pin({"selection": "program", "source": ["dsrecords a.ds"]}))
    filtered = b.row_generator("g") >> b.stage("x", "PxExternalFilter", {"command": "perl", "args": "clean.pl"})
    new_run = "cpdctl dsjob run --project P --job J --wait -1"
    return [
        yes("an engine tool", running("$DSHOME/bin/dsjob -run P J"), says="dsjob", scope="asset"),
        yes("through variables", b.sequence("S", built, parameters={"Tool": "orchadmin"}), says="orchadmin"),
        yes("through a shell variable", running("T='dsjob -run'; $T P J"), says="dsjob"),
        yes("run by find", running("find . -exec orchadmin rm {} \\;"), says="orchadmin"),
        yes("the engine's environment", running(". $DSHOME/dsenv"), says="dsenv"),
        yes("a routine activity", routine, says="dsadmin", formats=LEGACY),
        yes("an external source", flow(external), says="dsrecords"),
        yes("an external filter", flow(filtered), says="clean.pl"),
        yes("a file's filter", flow(b.seq_file("f", options={"filter": "/etl/clean"})), says="/etl/clean"),
        yes("ExecDOS", flow(after=("ExecDOS", "echo done")), says="Windows", formats=LEGACY),
        yes("a Windows command", running("del C:\\tmp\\a.txt"), says="Windows"),
        yes("a script", running("sh -x #Dir#/load.sh", None, ["Dir = /etl"]), says="/etl/load.sh", scope="estate"),
        yes("a script in an unknown directory", running("#Dir#load.sh", None, ["Dir"]), says="load.sh"),
        yes("old exit codes", triggered("dsjob -run -jobstatus P J", "c.$ReturnValue = 1"), says="exit codes"),
        yes("an old code after cpdctl", triggered(new_run, "c.$ReturnValue = 2"), says="exit code 2"),
        yes("an old code in the script", running(f"{new_run}; [ $? -eq 2 ]"), says="exit code 2"),
        no("a new code", triggered(new_run, "c.$ReturnValue = 0")),
        no("old codes turned on", triggered(f"ENABLE_IIS_EXITCODE=1 {new_run}", "c.$ReturnValue = 2")),
        no("a tool's name as text", running("echo dsjob -run; /usr/bin/grep orchadmin log # uvsh")),
        no("inline code", running("python3 -c 'print(1)'")),
        no("an unknown program", running("#Command#", None, ["Command"]), unchecked=1),
        no("an open quote", running("echo 'a"), unchecked=1),
    ]


def command_output_parsing():
    rule = "command-output-parsing"
    yes, no = partial(fires, rule, formats=LEGACY), partial(quiet, rule, formats=LEGACY)
    copied = b.user_variables("a", {"Out": "c.$CommandOutput"}) >> b.user_variables("z", {"First": "a.Out<1>"})
    last_cut = "Len(tasks.c.results.standard_output) - 1 > 0"
    message = b.user_variables("a", {"Body": 'Trim("Output:" : @FM : c.$CommandOutput)'})
    return [
        yes("marks removed", triggered("ls", 'Convert(@FM, "", c.$CommandOutput) = 1'), says="field marks"),
        yes("the mark by its code", triggered("ls", 'Field(c.$CommandOutput, Char(254), 1) = "a"')),
        yes("compared with a mark", triggered("ls", 'c.$CommandOutput = "1" : @FM')),
        yes("through a variable", b.sequence("S", b.command("c", "ls") >> copied)),
        yes("the end cut off", triggered("ls", 'Left(c.$CommandOutput, Len(c.$CommandOutput) - 1) = "0"'), says="last"),
        fires(rule, "a task's result", triggered("ls", last_cut), says="last", formats=("nextgen",)),
        no("trimmed", triggered("ls", 'Trim(c.$CommandOutput) = "@FM"')),
        no("joined to a message", b.sequence("S", b.command("c", "ls") >> message)),
    ]


CASES = [*single_quoted_parameter(), *legacy_command(), *command_output_parsing()]
