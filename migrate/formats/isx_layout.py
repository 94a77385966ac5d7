"""What tells an ISX and its members, without loading the reader."""

from dsmigrate.model import Kind

NAMESPACE = b"http:///com/ibm/datastage/ai/dtm/ds.ecore"
MANIFEST = "META-INF/IS-MANIFEST.MF"
KINDS = {
    ".pjb": Kind.PARALLEL_JOB,
    ".sjb": Kind.SERVER_JOB,
    ".mjb": Kind.MAINFRAME_JOB,
    ".qjb": Kind.SEQUENCE,
    ".psc": Kind.SHARED_CONTAINER,
    ".ssc": Kind.SHARED_CONTAINER,
    ".srt": Kind.ROUTINE,
    ".prt": Kind.ROUTINE,
    ".pst": Kind.PARAMETER_SET,
    ".dcn": Kind.DATA_CONNECTION,
    ".tbd": Kind.TABLE_DEFINITION,
    ".stp": Kind.STAGE_TYPE,
}
