"""The syntaxes in which a secret is known by its place: URLs, logon statements and the options of programs."""

from typing import NamedTuple

# The search overwrites the joints of a concatenation, so that `"-pw " : "x"` reads as one command.
JOINT = "\ue000"
VARIABLE = "\ue001"

QUOTED = r"""(?:\\"[^"\n]*?\\"|&quot;[^\n]{0,200}?&quot;|"(?:[^"\\\n]|\\.|"")*+"|"[^"\n]*+"|'(?:[^'\n]|'')*+')"""
_SUBSTITUTION = r"(?:\$\([^()\n]*+\)|`[^`\n]*+`|\$?\{\{?[^{}\n]*+\}(?:\}[^{}\n;]*+\}|\})*+(?![\w+/=]))"
# Punctuation belongs to a bare value unless it ends the word, as in `f(pw=x)` and `x; y`.
_BARE = r"""(?:[^\s"';,)}<>|&]|[,)}<>|&]++(?=[^\s"';/])(?!\w+=)|["'](?=\w))++"""
VALUE = rf"(?P<secret>{QUOTED}|{_SUBSTITUTION}|{_BARE})"
_WORD = rf"(?:{QUOTED}|[^\s\"';]++)"
_USER = r"""\\?["']?[\w#$%{}.\[\]\ue000\ue001-]{1,200}+(?:\\?["'])?"""
_GAP = r"(?:[ \t]|\\\r?\n)++"
_ORACLE_LOGON = rf"""{_USER}/(?P<secret>{QUOTED}|{_SUBSTITUTION}|"?[^\s";]{{1,200}}(?=@)|[^\s"';/@]++(?!/))"""
_DB2_LOGON = (
    rf"\b(?:connect|attach)\s++(?:to\s++\S++\s++)?user\s++\S++(?:\s++(?:using|new|confirm)\s++(?:{QUOTED}|\S++))++"
)
_DISGUISE = r"(?:md5|sha\d*|hash|(?:en|de)?crypt\w*|password|trim)"
_DETERMINER = r"(?:an?|the|its|their|his|her|this|that|these|each|one|two)[ \t]++[a-z]"
_IDENTIFIED_IN_ENGLISH = (
    rf"identified\s++by\s++{_DETERMINER}"
    r"|(?:(?<=\bare )|(?<=\buniquely ))identified\s++by\s++[a-z_]++[.,;)]?(?!\S)"
)
"""`identified by its SKU`, `rows are identified by ORDER_ID`. In `scott is identified by tiger` it is a password."""
_IN_OTHER_SCRIPTS = ("пароль", "パスワード", "密码")
_REST_OF_COMMAND = r"(?:\\\r?\n|(?![;|&]\s)[^\n])*+"


class Form(NamedTuple):
    """A pattern with a group `secret`, tried when the lowered text holds a hint; if given, only `within` a match."""

    hints: tuple[str, ...]
    pattern: str
    within: str = ""
    sign: str = ""
    """A part of the pattern that is quick to look for, where the hints are common."""


def _command(programs: str, pattern: str, rest: str = _REST_OF_COMMAND) -> Form:
    names = programs.split()
    hints = tuple(name for name in names if not any(other in name for other in names if other != name))
    return Form(hints, pattern, rf"(?<![a-z])(?:{'|'.join(names)})(?![a-z]){rest}")


def _option(flags: str, gap: str = r"[ \t]*+") -> str:
    return rf"""(?<=[\s"'{JOINT}])(?-i:{flags}){gap}(?!-[a-z-]*+(?!\S)){VALUE}"""


FORMS = (
    Form(("enc}",), r"(?P<secret>\{(?:iis|dsnext|dsm)enc\}[\w+/=%-]++(?::[\w+/=]{16,}+)*+)"),
    Form(
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----\s*+(?P<secret>(?:\s*+(?!-----)\S)++)",
    ),
    # Addresses
    Form(("://",), r"""://[^\s/:@"']*+:(?!\d+[/;?,:])(?P<secret>[^\s/"]{1,400}|[^\s@"']{1,100})@(?=[\w#$\[\ue001])"""),
    Form(("jdbc:",), rf"jdbc:oracle:\w++:{_ORACLE_LOGON}"),
    Form(("sig=",), r"(?:[?&;]|\b(?=sig=))(?:sig|signature)=(?P<secret>[\w%+/=#$.{}-]++)"),
    Form(("signature=",), r"(?:[?&;]|x-amz-|sharedaccess)signature=(?P<secret>[\w%+/=#$.{}-]++)"),
    Form(
        ("authorization",),
        r"""authorization["']?[ \t]*+[:=,][ \t]*+["']?(?:(?:basic|bearer|token|zenapikey|apikey|negotiate)[ \t]++"""
        r"""|(?=[\w+/=.-]{16}))(?P<secret>[^\s"',;<\\]++)""",
    ),
    Form(("bearer ",), r"\bbearer (?=[a-z]*+[\d._-])(?P<secret>[\w+/=.~-]{16,}+)"),
    # SQL
    Form(
        ("identified",),
        rf"(?!{_IDENTIFIED_IN_ENGLISH})\bidentified\s++(?:with\s++\w++\s++)?by\s++(?:values\s++|password\s++)?{VALUE}",
    ),
    Form(("identified",), rf"\bidentified\s++by\s++{_WORD}\s++replace\s++{VALUE}"),
    Form(("using ", "using\t", "using\n", "using\r"), rf"\b(?:using|new|confirm)\s++{VALUE}", _DB2_LOGON),
    Form(
        ("conn ", "connect ", "conn\t", "connect\t"),
        rf"""(?:^|["';(]|echo\b)[ \t]*+conn(?:ect)?[ \t]++{_ORACLE_LOGON}""",
    ),
    Form(("logon",), rf"""(?:\.logon[ \t]++|\blogon[ \t]++(?=[^\s/,]++/))[^\s,]{{1,200}}+[ \t]*+,[ \t]*+{VALUE}"""),
    Form(("srvlogin",), rf"\bsp_addlinkedsrvlogin\s++(?:[^,\n]{{1,200}}+,){{4}}\s*+n?(?P<secret>{QUOTED})"),
    Form(("pass", "pwd"), rf"(?:password|pwd)\w*+[ \t]*+=[ \t]*+{_DISGUISE}\([ \t]*+(?P<secret>{QUOTED})"),
    # Notes in other scripts
    Form(_IN_OTHER_SCRIPTS, rf"(?:{'|'.join(_IN_OTHER_SCRIPTS)})[ \t]*+[:=\uff1a][ \t]*+{VALUE}"),
    # BASIC
    Form(("sqlconnect",), rf"\bsqlconnect\s*+\((?:[^,\n]{{0,200}}+,){{3}}\s*+(?P<secret>{QUOTED})"),
    Form(("pass", "pwd"), r"""(?P<secret>"[^"\n]++"|'[^'\n]++')[ \t]*+(?:=|<>)[ \t]*+[\w.]{0,60}(?:password|pwd)\b"""),
    # Commands
    Form(
        ("sudo -s", "-stdin", "passphrase-fd"),
        rf"\becho[ \t]++{VALUE}[ \t]*+\|[ \t]*+(?:sudo (?-i:-S)|[^|\n]{{1,200}}-(?:stdin|passphrase-fd))",
    ),
    _command(
        "sqlplus sqlldr expdp impdp rman sqlcl tkprof",
        rf"""(?:(?<=[\s{JOINT}])|(?<=\s["'])|(?<=userid=)|(?<=explain=))(?![-.]|\$\{{?\w*(?:dir|home|path)){_ORACLE_LOGON}"""
        r"(?<!\.sql)(?<!\.log)(?<!\.out)(?<!\.txt)(?<!\.ctl)(?<!\.par)",
        r"(?:\\\r?\n|(?![;|&]\s|\s[@>])[^\n])*+",
    ),
    Form(("exp ", "imp "), rf"\b(?:exp|imp)[ \t]++{_ORACLE_LOGON}(?=@|[ \t]++\w++=)"),
    Form(("userid",), rf"\buserid[ \t]*+=[ \t]*+{_ORACLE_LOGON}"),
    _command("mysql mysqldump mysqladmin mysqlimport mariadb 7z 7za", _option("-p", gap="")),
    _command("isql osql sqlcmd bcp sqsh tsql zip unzip", _option("-P")),
    _command("beeline istool cpdctl mongo mongosh mongodump hdbsql", _option("-p", _GAP)),
    _command("vsql ldapsearch ldapmodify", _option("-w", _GAP)),
    Form(("sshpass",), rf"\bsshpass{_GAP}(?:-v{_GAP})?-p[ \t]*+{VALUE}"),
    Form(("isql",), rf"(?<!\w)isql(?:[ \t]++-[vb])*+(?:[ \t]++(?![-<>|]){_WORD}){{2}}[ \t]++(?![-<>|]){VALUE}"),
    Form((" login",), _option("-p", _GAP), rf"\b(?:docker|podman|oc|az|ibmcloud|cf) login{_REST_OF_COMMAND}"),
    _command("openssl", rf"""(?:\s-k{_GAP}|\bpass:){VALUE}"""),
    _command("curl", r"""\s(?:-[a-z]{0,4}u|--(?:proxy-)?user)[ \t=]*+"[^\s:"]*+:(?P<secret>[^"\n]++)"""),
    _command("curl", r"""\s(?:-[a-z]{0,4}u|--(?:proxy-)?user)[ \t=]*+'[^\s:']*+:(?P<secret>[^'\n]++)"""),
    _command("curl", rf"""\s(?:-[a-z]{{0,4}}u|--(?:proxy-)?user)[ \t=]*+(?:{QUOTED}|[^\s:"']++):{VALUE}"""),
    _command("lftp smbclient", rf"""\s-u[ \t]*+["']?[^\s,%]++[,%]{VALUE}"""),
    Form(
        ("ftp",),
        r"""(?:^|["';]|\\n|\becho\b|\bquote\b)[ \t]*+(?:user[ \t]++[^\s"'\\]++|pass)[ \t]++"""
        rf"""(?P<secret>{QUOTED}|[^\s"';\\]++)(?=[ \t]*+(?:\r?$|["';>|]|\\n))""",
    ),
    Form(
        ("net use",),
        rf"(?<!\S)(?![/\\*]|[a-z]:(?!\S)|use\b|\d?>){VALUE}",
        rf"(?<=net )use[ \t]++(?=(?:\S{{1,2}} )?\S?\\\\){_REST_OF_COMMAND}",
    ),
    # A logon on its own, as a parameter's default: `scott/tiger@orcl`
    Form(
        ("@",),
        r"""(?:^|(?<=[\s="']))[a-z#$][\w#$.]{0,60}+/(?P<secret>[^\s"/]{1,100})@(?=[a-z#$(/\ue001])""",
        sign=r"""/[^\s"/]{1,100}@""",
    ),
)
