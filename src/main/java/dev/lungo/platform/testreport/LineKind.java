package dev.lungo.platform.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a line of a build or a test run is, judged by that line alone. The patterns hold all that is
 * known of each tool's wording. Only a line that surely says nothing is {@link #NOISE}; a line that
 * no pattern knows is {@link #OTHER}, and is kept unless it repeats.
 */
enum LineKind {
  /** A blank line, or a ruler. */
  FILLER,
  /** A test that passed, progress, or a tool's standing advice. */
  NOISE,
  /** A stack frame or a compiler's note in the runtime or a dependency. */
  LIBRARY_FRAME,
  /** A place in the project's own code. */
  FRAME,
  /** Quoted source code, or a line that only joins the parts of a message. */
  SOURCE,
  /** What was expected or found, if it follows a failure. */
  VALUE,
  /** Counts of tests or errors, or how a build ended. */
  SUMMARY,
  FAILURE,
  WARNING,
  /** A log line of level INFO or below. */
  INFO,
  OTHER;

  /** Patterns see no more of a line than this, which bounds their time and their stack. */
  private static final int MAX_MATCHED_CHARS = 400;

  /** Maven puts this before each line. */
  private static final Pattern LEVEL = Pattern.compile("\\[(?:INFO|WARNING|WARN|ERROR)] ?");

  private static final Pattern FILLER_LINE = whole("[-=_⎯─*|│.\\s]*+", "E", "⎯++\\[\\d+/\\d+]⎯");

  private static final Pattern PASSED_TEST =
      whole(
          "\\s*+(?:[✓✔√] |PASS\\b|--- PASS: |=== (?:RUN|PAUSE|CONT|NAME) |\\[ +(?:RUN|OK) +] ).*",
          ".* \\.\\.\\. ok|(?:\\S+(?:\\[.*])? |.* > .* )?PASSED(?: ++\\[ *\\d+%])?",
          "\\[gw\\d+] \\[ *\\d+%] PASSED .*",
          "(?:\\S++ )?[.sx]++ ++\\[ *\\d+%]",
          "\\s*+(?:ok \\d+ .*|# Subtest: .*|# time=\\S+|duration_ms: .*|type: '\\w+'|1\\.\\.\\d+)",
          "(?:ok  |\\?   )\t.*",
          "\\{\"Time\":\"[^\"]*+\",\"Action\":(?:\"(?:run|pass|start|pause|cont)\""
              + "|\"output\".*\"Output\":\" *(?:=== |--- PASS)).*",
          " *Passed \\S.* \\[[<\\d ]++m?s]|\\S++ = [\\d.]++ s = \\.",
          "Running [\\w$]++\\.[\\w.$]++",
          "Tests run: \\d+, Failures: 0, Errors: 0, Skipped: 0, Time .*",
          " *(?:Start +\\d+: \\S++|\\d+/\\d+ Test +#.* Passed .*)");

  private static final Pattern PROGRESS =
      whole(
          "Download(?:ing|ed) from \\S+: \\S++(?: \\(.*\\))?|Progress \\(\\d+\\): .*",
          "--- \\S+:\\S+ (?:\\(\\S+\\) )?@ \\S+ ---|-+[<\\[] \\S+ [>\\]]-+",
          "(?:skip non existing|Copying \\d|Compiling \\d|Recompiling the|Nothing to compile).*",
          "Scanning for projects...| +from \\S*pom.xml|Rule \\d+: \\S+ passed|Execut(?:ing|ed) tasks",
          "(?:argLine set to|Using auto detected provider|Finished at:) .*| T E S T S|Results:",
          "> Task \\S++(?: (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE))?",
          " ++(?:Compiling|Checking|Downloading|Downloaded|Fresh) \\S+ v\\d.*",
          "go: downloading .*|Requirement already satisfied: .*",
          "\\[(?: *\\d+%|\\d+/\\d+)] (?:Building|Linking|Built target|Generating) .*",
          "(?:\\S*/)?(?:gcc|g\\+\\+|cc|c\\+\\+|clang\\+*) (?:.* )?-c .*| +(?:CC|CXX) +\\S+\\.l?o",
          "make\\[\\d+]: (?:Entering|Leaving) directory .*");

  private static final Pattern ADVICE =
      whole(
          "(?:-> )?\\[Help \\d].*|To see the full stack trace .*|Re-run Maven using .*",
          "For more information about (?:the errors|this error|an error).*",
          "(?:Please refer to|See) dump files .*",
          "\\* Try:|> (?:Run with --|Get more help at ).*",
          "stack backtrace:|note: (?:run with `RUST_BACKTRACE|Some details are omitted).*");

  private static final Pattern FRAME_LINE =
      whole(
          "\\s++at \\S.*[\\d)](?: \\{| ~?\\[.*])?|\\s++\\.\\.\\. \\d+ (?:more|common frames).*",
          "\\s*+File \".*\", line \\d+.*|\\S+\\.py:\\d+:(?: in \\S+| \\w*)?|<frozen .*",
          "\\s*+(?:❯|-->|:::) .*:\\d+",
          "\t\\S+\\.(?:go|s):\\d+(?: \\+0x\\w+)?",
          "\\s++(?:location: '.*:\\d+'|(?:[\\w.<>]++ )*+(?:\\(.*:\\d+:\\d+\\)|\\S+:\\d+:\\d+))",
          "\\s*+(?:[#│] |from )?\\S+\\.(?:rb|php):\\d+(?::in [`'][^']*+')?",
          "(?:In file included| +) from .*\\d[:,]",
          "\\S+: (?:In instantiation of|  required (?:from|by)) .*");

  /** A compiler's note, which is a frame if it points into a library. */
  private static final Pattern NOTE = whole("\\S+:\\d+: note: .*");

  private static final Pattern LIBRARY =
      Pattern.compile(
          "node_modules[/\\\\]|\\bnode:|\\(<anonymous>\\)|(?:site|dist)-packages|/lib/python\\d|<frozen "
              + "|/rustc/|\\.cargo/registry|/src/(?:runtime|testing|reflect)/\\w+\\.(?:go|s):|/pkg/mod/"
              + "|/gems/|/vendor/|at (?:System|Microsoft|Xunit|NUnit)\\.|/usr/include/|/usr/lib/gcc/|^\\s+\\.\\.\\. \\d"
              + "|at (?:\\S*/)?(?:javax?|jdk|sun|com\\.sun|kotlin|junit|worker|org\\.(?:junit|testng|gradle"
              + "|apache\\.maven|codehaus|springframework|assertj|mockito|hamcrest))\\.");

  private static final Pattern SOURCE_LINE =
      whole(
          "\\s*+(?:> *)?\\d++ ?[|│](?: .*)?|\\s*+\\|?[\\s^~+|_-]*+",
          "\\S+: (?:In (?:member )?function .*|At (?:top level|global scope):)",
          "E +(?:Omitting \\d+ identical|Full diff:|\\.\\.\\.Full output trunc|Use -v to).*",
          "(?:E +)?(?:The above exception was the direct cause|During handling of the above exception).*");

  private static final Pattern VALUE_LINE =
      whole(
          "E  .*|> {3}.*|\\s*+(?:[-+→] |\\|\\s).*",
          "(?i)\\s*+(?:expect|received|actual|got\\b|want|but was|left:|right:|assert(?:ion)? "
              + "|symbol ?:|location:|required:|found ?:|reason:|error: ['|]).*",
          ".* (?:!=|!==) .*");

  private static final Pattern BUILD_END =
      whole(
          "BUILD (?:SUCCESS|FAIL).*|\\d+ (?:error|warning)s?(?: generated\\.)? ?|Found \\d+ errors?.*",
          "\\d+ (?:examples?|runs|tests?), .*\\d fail.*");

  private static final Pattern FAILURE_START =
      whole(
          "\\s*+(?:not ok |[✗✘✕✖×] |● (?!Console)|\\d+\\) |e: ).*",
          "_+ .* _+|---- .* ----|\\* What went wrong:");

  /** Not "0 failed" or "error: 0", and not a part of a path or of a longer name. */
  private static final Pattern FAILURE_WORD =
      Pattern.compile(
          "\\w(?:Error|Exception)(?::|$| \\[| at )|\\b(?:SEVERE|CRITICAL|ERR!)"
              + "|(?i:(?<![\\w./-]|\\b0 |\\bno )(?:error|fail|failed|failure|fatal|panic|panicked|exception"
              + "|traceback|segmentation fault|undefined reference)(?![\\w/-]|\\(\\{|\\.\\w|[:=] ?0\\b))");

  private static final Pattern WARNING_WORD =
      Pattern.compile("\\wWarning: |^w: |(?i:(?<![\\w./-])(?:warn|warning|deprecated)(?![\\w/-]))");

  private static final Pattern LOG_LEVEL =
      Pattern.compile(
          "\\b(?:(TRACE|DEBUG|INFO)|WARN|WARNING|ERROR)\\b|level\"?[=:] ?\"?(trace|debug|info)");

  /** The {@link #lastLetters} of the words that the two patterns look for. */
  private static final BitSet ALARMS = new BitSet();

  static {
    for (String start :
        "erro,err!,fail,warn,exce,fata,pani,ceba,seve,crit,depr,faul,ndef".split(",", -1)) {
      ALARMS.set(start.chars().reduce(0, LineKind::lastLetters));
    }
  }

  /** A place at the start of a compiler's message: a.c:3:5, A.java:[3,5] or a.ts(3,5). */
  static final Pattern DIAGNOSTIC =
      Pattern.compile(
          "\\s*+(?:[ew]: |--> )?((?:[^\\s:(\\[]++ ){0,3}?(?:[A-Z]:|file:)?[^\\s:(]*\\.[A-Za-z+]{1,6})"
              + "(?::\\[|[:(])(\\d+)(?:[:,]\\d+)?[\\])]?(?::| -)?(?: (.*)|$)");

  static LineKind of(String line) {
    String start = line.substring(0, Math.min(line.length(), MAX_MATCHED_CHARS));
    String text = withoutLevel(start).stripTrailing();
    if (FILLER_LINE.matcher(text).matches()) {
      return FILLER;
    } else if (isNoise(text)) {
      return NOISE;
    } else if (FRAME_LINE.matcher(text).matches()) {
      return isInLibrary(text) ? LIBRARY_FRAME : FRAME;
    } else if (NOTE.matcher(text).matches()) {
      return isInLibrary(text) ? LIBRARY_FRAME : VALUE;
    } else if (SOURCE_LINE.matcher(text).matches()) {
      return SOURCE;
    } else if (VALUE_LINE.matcher(text).matches()) {
      return VALUE;
    } else if (BUILD_END.matcher(text).matches() || PrintedSummaries.isSummary(text.strip())) {
      return text.contains("--- FAIL") ? FAILURE : SUMMARY;
    }
    return FAILURE_START.matcher(text).matches() ? FAILURE : bySeverity(start, text);
  }

  /** A quick test, which is false for nearly every line that is no failure or warning. */
  static boolean mayBeProblem(byte[] line, int from, int to) {
    for (int at = from, letters = 0; at < to; at++) {
      letters = lastLetters(letters, line[at]);
      if (ALARMS.get(letters)) {
        return true;
      }
    }
    return false;
  }

  static boolean namesProblem(String line) {
    return FAILURE_WORD.matcher(line).find() || WARNING_WORD.matcher(line).find();
  }

  /** The last four characters, in five bits each, which are the same for both cases of a letter. */
  private static int lastLetters(int earlier, int next) {
    return ((earlier << 5) | (next & 0x1f)) & 0xfffff;
  }

  static String withoutLevel(String line) {
    Matcher level = LEVEL.matcher(line);
    return level.lookingAt() ? line.substring(level.end()) : line;
  }

  private static boolean isNoise(String text) {
    // What a test prints may land on the line of its result.
    boolean warns = text.contains("WARN") || text.contains("ERROR") || text.contains("arning:");
    return (!warns && PASSED_TEST.matcher(text).matches())
        || PROGRESS.matcher(text).matches()
        || ADVICE.matcher(text).matches();
  }

  /** A test is the project's own even if the project is one of the listed libraries. */
  private static boolean isInLibrary(String frame) {
    return LIBRARY.matcher(frame).find() && !frame.matches(".*[a-z]Tests?\\.java:.*");
  }

  /** The first word that names a severity decides, as in "WARN retry failed". */
  private static LineKind bySeverity(String line, String text) {
    byte[] bytes = line.getBytes(UTF_8);
    if (mayBeProblem(bytes, 0, bytes.length) || line.startsWith("w: ")) {
      Matcher failure = FAILURE_WORD.matcher(line);
      Matcher warning = WARNING_WORD.matcher(line);
      boolean fails = failure.find();
      if (warning.find() && (!fails || warning.start() < failure.start())) {
        return WARNING;
      } else if (fails) {
        return isInfo(line.substring(0, failure.start())) && line.equals(text) ? INFO : FAILURE;
      }
    }
    if (isInfo(line)) {
      return INFO;
    }
    // Go's compiler, Go's tests and most linters give a place and a message, with no severity.
    Matcher diagnostic = DIAGNOSTIC.matcher(text);
    return diagnostic.matches() && diagnostic.group(3) != null ? FAILURE : OTHER;
  }

  private static boolean isInfo(String line) {
    Matcher level = LOG_LEVEL.matcher(line).region(0, Math.min(line.length(), 100));
    return level.find() && (level.group(1) != null || level.group(2) != null);
  }

  private static Pattern whole(String... alternatives) {
    return Pattern.compile(String.join("|", alternatives));
  }
}
