# Starts the JVM with options for a fast start. The launcher sets $lungo_home and then sources this file.
# A normal start runs no other program but one grep, because each would cost a millisecond.

lungo_jar=$lungo_home/lib/lungo.jar
case $lungo_home in *:*)
  echo "lungo: Java cannot run from a path with a colon. Move $lungo_home elsewhere." >&2
  exit 2
  ;;
esac
lungo_java=${LUNGO_JAVA:-${JAVA_HOME:+$JAVA_HOME/bin/java}}
case $lungo_java in
*/*) ;;
*) lungo_java=$(command -v "${lungo_java:-java}") ;;
esac
if [ ! -x "$lungo_java" ]; then
  echo "lungo: Java was not found${lungo_java:+ at $lungo_java}. Install Java 17 or later, or set JAVA_HOME." >&2
  exit 2
fi

# lungo is short-lived and mostly waits, so it uses only the C1 compiler and a small heap.
# Most code runs a few times in each step, so it is compiled early, and cheaply with less inlining.
lungo_options="-XX:TieredStopAtLevel=1 -XX:CICompilerCount=1 -XX:-UseDynamicNumberOfCompilerThreads
  -XX:CompileThresholdScaling=0.45 -XX:Tier3BackEdgeThreshold=3000 -XX:C1MaxInlineSize=25
  -XX:C1MaxInlineLevel=3 -XX:-UsePerfData -Xms24m -Xmn6m -Xmx2g -Dfile.encoding=UTF-8
  -Dsun.reflect.inflationThreshold=1000 --enable-native-access=ALL-UNNAMED"
case "${JAVA_TOOL_OPTIONS-} ${JDK_JAVA_OPTIONS-} ${_JAVA_OPTIONS-} ${LUNGO_JAVA_OPTS-}" in
*-XX:+Use*GC*) ;;
*) lungo_options="$lungo_options -XX:+UseSerialGC" ;;
esac

set -- -cp "$lungo_jar" dev.lungo.cli.Main "$@" # -jar would open the jar before the first request.

# The JVM takes the encoding of file names from the locale. Commands are given the user's own locale again.
case ${LC_ALL:-${LC_CTYPE:-${LANG-}}} in
*.[!Uu]*) ;; # It names another encoding, such as GBK.
*)
  set -- "-Dlungo.LC_ALL=${LC_ALL-}" "$@"
  export LC_ALL=C.UTF-8
  ;;
esac

# Makes the start-up archive (class data sharing) in folder $1, from the classes that a scripted task loads.
lungo_rehearse() (
  umask 077
  draft=$1/$$
  trap 'rm -rf "$draft"' EXIT
  trap 'exit 130' INT TERM HUP
  mkdir -p "$draft" || exit
  "$lungo_java" $lungo_options "-XX:DumpLoadedClassList=$draft/classes" \
    -cp "$lungo_jar" dev.lungo.cli.warmup.StartupRehearsal "$draft"
  # Java 17 archives classes in the order in which it first reads their names. These commands change no
  # method, but make that the order of use, so that a task touches fewer pages. Java 25 gains nothing.
  case $lungo_version in *'version "17'*)
    sed -n 's/^\([a-z][^ ]*\).*/dontinline \1.none/p' "$draft/classes"
    ;;
  esac >"$draft/order"
  "$lungo_java" $lungo_options -Xmx512m -Xshare:dump "-XX:SharedClassListFile=$draft/classes" \
    "-XX:CompileCommandFile=$draft/order" "-XX:SharedArchiveFile=$draft/classes.jsa" -cp "$lungo_jar" &&
    mv -f "$draft/classes.jsa" "$1/classes.jsa"
  : >"$1/tried" # Also marks a failure, so that it is not repeated at each start.
)

# An archive is valid for one Java and one installation path. It is kept in the installation,
# or in the user's cache if that is read-only.
lungo_cache=${LUNGO_HOME:+$LUNGO_HOME/cache}
lungo_cache=${lungo_cache:-${XDG_CACHE_HOME:-${HOME-}/.cache}/lungo}
lungo_archive=$lungo_home/startup$lungo_home$lungo_java
if [ ! -r "$lungo_archive/classes.jsa" ] && [ ! -w "$lungo_home" ]; then
  lungo_archive=$lungo_cache/startup$lungo_home$lungo_java
fi
if [ ! -e "$lungo_archive/tried" ] || [ "$lungo_jar" -nt "$lungo_archive/tried" ]; then
  lungo_version=$("$lungo_java" -version 2>&1)
  case $lungo_version in
  *'version "1.'* | *'version "'[0-9][.\"]* | *'version "1'[0-6][.\"]*)
    echo "lungo: $lungo_java is too old. Install Java 17 or later, or set JAVA_HOME to it." >&2
    exit 2
    ;;
  esac
  [ ! -t 2 ] || printf 'lungo: Preparing a fast start. This is done once.\r' >&2
  lungo_rehearse "$lungo_archive" </dev/null >/dev/null 2>&1
  [ ! -t 2 ] || printf '%49s\r' '' >&2
fi
if [ -r "$lungo_archive/classes.jsa" ]; then
  set -- "-XX:SharedArchiveFile=$lungo_archive/classes.jsa" "-Dlungo.archive=$lungo_archive/classes.jsa" "$@"
fi

# Dash does not pass on the functions that bash has exported, so they go in a variable of their own.
if [ -z "${BASH_VERSION-}" ] && [ -r /proc/$$/environ ]; then
  lungo_functions=$(LC_ALL=C exec grep -az '^BASH_FUNC_' /proc/$$/environ 2>/dev/null) &&
    [ ${#lungo_functions} -lt 100000 ] && export LUNGO_SHELL_FUNCTIONS="$lungo_functions"
fi

# Without relocation, only the parts of the archive that are used take memory.
exec "$lungo_java" $lungo_options -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 \
  -Xshare:auto -Xlog:disable "-Dlibrary.jline.path=$lungo_home/lib/jline" ${LUNGO_JAVA_OPTS-} "$@"
