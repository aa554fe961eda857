package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.model.Request;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.tool.Toolbox;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds tool calls that the model wrote as text and the server did not parse, and tells them from
 * an answer that only shows a call. {@link CallSyntax} reads the calls.
 *
 * <p>Calls run only where their place leaves no doubt: they are the whole reply, or they carry a
 * model's own marks and end the reply, outside code and quotations. Anywhere else the words around
 * them are the only evidence. That is a guess, so it never runs a call. It only decides whether the
 * model is asked again.
 */
final class LeakedCalls {
  /** The most places in one text at which a call is parsed, which keeps the time linear. */
  private static final int MAX_CANDIDATES = 50;

  /** Tags and special tokens that have no other use than to begin a call. */
  private static final String MARK =
      String.join(
          "|",
          "<"
              + CallSyntax.PREFIX
              + "(?:"
              + CallSyntax.WRAPPER
              + ">|invoke name=|function(?:=| name=))",
          "<[|｜](?:tool(?!.(?:output|response|result))|python_|START_ACTION|action_start)[^<>\n]{0,40}>",
          "<start_function_call>|\\[TOOL_(?:CALLS|REQUEST)]|functools(?=\\[)",
          CallSyntax.RECIPIENT);

  /** The start of JSON, of a function call or of XML, which is a call only if it names a tool. */
  private static final String UNMARKED =
      "(?:<tools>\\s*+)?(?<json>\\[?\\s*+\\{)(?=\\s*+[\"'](?:name|tool|function|type|id|arguments|parameters))"
          + "|(?<![\\w.])\\[?(?:print\\(default_api\\.|call:|functions\\.)?[\\w-]++(?::\\d++)?"
          + "(?=\\(\\s*+(?:\\w++\\s*+=|[\"'{)])|\\{|\\[ARGS])"
          + "|<\\w++>(?=\\s*+<\\w++>)";

  private static final Pattern CANDIDATE =
      Pattern.compile(
          "(?<fence>(?<![^\n])```\\w*+\\s++)?(?:(?<mark>"
              + MARK
              + ")|(?!\\s)(?:"
              + UNMARKED
              + "))");

  /** What follows a mark in a call that is broken, and not in a sentence about the mark. */
  private static final Pattern AFTER_MARK =
      Pattern.compile("\\s*+(?:[{\\[<\"]|[\\w.:-]*+(?:[>{(<\\[\n]| <| json|\\z))");

  private static final Pattern NAMED =
      Pattern.compile(
          "[^\n]{0,40}?\\s*+[\"'](?:name|tool)[\"']\\s*+:\\s*+[\"']([\\w.-]++)[\"'],\\s*+[\"'](?:arguments|parameters)[\"']\\s*+:\\s*+(?!\\{\\s*+\"type\")"
              + "|\\[(\\w++)\\(");

  /** In any notation, a call has a name after some markup, and an argument soon after that. */
  private static final Pattern ANY_NOTATION =
      Pattern.compile(
          "(?ms)(?:^|[=:] ?|[<>\\[])([\"']?)([\\w.-]++)(?=.{1,100}?"
              + "\\b(?:(?:file_)?path|command|cmd|pattern|query|arguments|args)(?:[\"']| ?[:=>]))"
              + "|^\\*\\*\\* Begin Patch$");

  /** Words that introduce an example. */
  private static final Pattern EXAMPLE =
      Pattern.compile(
          "(?i)\\b(?:(?:for|an) (?:example|instance)|e\\.g|such as|like (?:this|so)|how it looks|you asked"
              + "|(?:example|like|form|format|syntax|JSON)(?: is| would be)?(?=:))\\b");

  /** Words that may introduce an example, but also stand before real calls. */
  private static final Pattern SHOWS =
      Pattern.compile(
          "(?i)\\b(?:example|looks|look like|as follows|would|could|format|form|syntax|here(?: is|'s|’s| are)"
              + "|shows? you|explain|illustrat\\w++|means|says|said|prints|writes|emits|sends|contains|you can)\\b");

  private static final Pattern INTENDS =
      Pattern.compile(
          "(?i)\\b(?:I(?:'ll|’ll| will| need to| should| must| want to|(?:'d| would) like to)|let(?: me(?! know)|'s|’s| us)|(?:going|need) to)\\b");

  private final String text;
  private final Request request;
  private boolean parsedAny;

  /**
   * A call that was written as text.
   *
   * @param start where it begins in the text
   * @param calls what can run; empty if the model must be asked again
   */
  record Leak(int start, List<CallSyntax.Call> calls) {}

  private LeakedCalls(String text, Request request) {
    this.text = text;
    this.request = request;
  }

  /** Empty if the text is an answer. */
  static Optional<Leak> in(String text, Request request) {
    return request.tools().isEmpty() || text.isBlank()
        ? Optional.empty()
        : new LeakedCalls(text, request).find();
  }

  /** Whether the text ends by announcing a next step. */
  static boolean announcesStep(String text) {
    return INTENDS.matcher(lastSentence(text)).find();
  }

  private Optional<Leak> find() {
    MarkdownQuotes quoting = new MarkdownQuotes();
    Matcher candidate = CANDIDATE.matcher(text);
    int first = text.length() - text.stripLeading().length();
    int followed = first;
    int from = first;
    for (int tried = 0; tried < MAX_CANDIDATES && from < text.length() && candidate.find(from); ) {
      while (followed < candidate.start()) {
        quoting.follow(text.charAt(followed++));
      }
      from = candidate.start() + 1;
      boolean distinct = candidate.group("mark") != null || candidate.group("json") != null;
      if (distinct ? !quoting.isQuoted() : quoting.allowsTag()) {
        tried++;
        CallSyntax.Parsed parsed = CallSyntax.parse(text, candidate.start(), request.tools());
        Optional<Leak> leak = judge(candidate, parsed, quoting.allowsTag());
        if (leak.isPresent()) {
          return leak;
        }
        parsedAny |= !parsed.calls().isEmpty();
        from = parsed.calls().isEmpty() ? candidate.end() : parsed.end();
      }
    }
    boolean unread = isBareArguments() || (!parsedAny && endsInUnknownNotation());
    return unread ? Optional.of(new Leak(0, List.of())) : Optional.empty();
  }

  /** {@code apart} is whether the candidate begins a line or follows a sentence. */
  private Optional<Leak> judge(Matcher candidate, CallSyntax.Parsed parsed, boolean apart) {
    int start = candidate.start();
    boolean marked = candidate.group("mark") != null;
    boolean fenced = candidate.group("fence") != null;
    boolean whole = !parsed.calls().isEmpty();
    if (!(whole
        ? marked || namesTools(parsed, candidate.group("json") != null)
        : apart && isBrokenCall(candidate))) {
      return Optional.empty();
    }
    String before = lastSentence(text.substring(0, start));
    String after = text.substring(parsed.end());
    boolean example = EXAMPLE.matcher(before + "\n" + after).find();
    boolean shows = example || SHOWS.matcher(before + "\n" + after).find();
    boolean intends = INTENDS.matcher(before).find();
    boolean repeats = appearsInInput(text.substring(start, parsed.end()));
    boolean last = after.isBlank();
    boolean alone = last && before.isEmpty();
    boolean code = fenced && candidate.group("fence").startsWith("```py");
    boolean plainlyMarked = marked && !fenced && apart;
    if (whole && last && !shows && !repeats && (marked ? plainlyMarked : alone && !code)) {
      return Optional.of(new Leak(start, parsed.calls()));
    }
    boolean callLike =
        plainlyMarked || alone || (last && (marked ? !fenced : candidate.group("json") != null));
    boolean meant =
        example ? intends && plainlyMarked : callLike ? intends || !repeats : intends && !shows;
    return meant ? Optional.of(new Leak(start, List.of())) : Optional.empty();
  }

  /** Whether the text seems to end in a call whose notation {@link CallSyntax} does not know. */
  private boolean endsInUnknownNotation() {
    if (".!?。".indexOf(text.stripTrailing().charAt(text.stripTrailing().length() - 1)) >= 0) {
      return false;
    }
    MarkdownQuotes quoting = new MarkdownQuotes();
    Matcher call = ANY_NOTATION.matcher(text);
    for (int followed = 0, tried = 0; tried < MAX_CANDIDATES && call.find(); ) {
      while (followed < call.start()) {
        quoting.follow(text.charAt(followed++));
      }
      tried += quoting.isQuoted() ? 0 : 1;
      if (!quoting.isQuoted()
          && (call.group(2) == null || isTool(call.group(2), !call.group(1).isEmpty()))) {
        return !EXAMPLE.matcher(text).region(Math.max(0, followed - 150), followed).find()
            && !appearsInInput(text.substring(followed));
      }
    }
    return false;
  }

  private boolean isBrokenCall(Matcher candidate) {
    if (candidate.group("mark") != null) {
      return AFTER_MARK.matcher(text).region(candidate.end(), text.length()).lookingAt();
    }
    int start = candidate.group("fence") == null ? candidate.start() : candidate.end("fence");
    Matcher named = NAMED.matcher(text).region(start, text.length());
    return named.lookingAt()
        && isTool(named.group(named.group(1) == null ? 2 : 1), named.group(1) != null);
  }

  /** A tool's definition has the shape of a call, but its arguments are a schema. */
  private boolean namesTools(CallSyntax.Parsed parsed, boolean json) {
    return parsed.calls().stream()
        .allMatch(
            call -> isTool(call.name(), json) && !call.arguments().path("properties").isObject());
  }

  /**
   * Tools that are not listed count too, and so do other agents' names for lungo's tools. Outside
   * JSON a plain word does not, since {@code glob(pattern="*")} may just as well be code.
   */
  private boolean isTool(String name, boolean json) {
    return ToolEncoding.find(request.tools(), name).isPresent()
        || name.startsWith("mcp__")
        || ((json || name.contains("_")) && Toolbox.isBuiltIn(name));
  }

  /** Whether the text is only the arguments of a call, which is what gpt-oss tends to leak. */
  private boolean isBareArguments() {
    JsonNode arguments = text.stripLeading().startsWith("{") ? LenientJson.object(text) : null;
    if (arguments == null || arguments.isEmpty() || arguments.has("name") || userMentionsJson()) {
      return false;
    }
    for (ToolSpec tool : request.tools()) {
      JsonNode schema = LenientJson.object(tool.schema());
      if (arguments
              .propertyStream()
              .allMatch(member -> schema.path("properties").has(member.getKey()))
          && schema.path("required").valueStream().allMatch(key -> arguments.has(key.asText()))) {
        return true;
      }
    }
    return false;
  }

  private boolean userMentionsJson() {
    return request.messages().stream()
        .anyMatch(
            message ->
                message instanceof Message.User user
                    && user.typed()
                    && user.text().toLowerCase(Locale.ROOT).matches("(?s).*(?<!\\.)json.*"));
  }

  /**
   * Whether a user message or a tool result contains the call, even with line numbers or other
   * indentation.
   */
  private boolean appearsInInput(String call) {
    List<String> lines =
        call.lines()
            .map(String::strip)
            .filter(line -> !line.startsWith("```"))
            .distinct()
            .limit(50)
            .toList();
    return request.messages().stream()
        .filter(message -> !(message instanceof Message.Assistant))
        .anyMatch(message -> lines.stream().allMatch(message.text()::contains));
  }

  private static String lastSentence(String text) {
    String all = text.strip();
    return all.substring(
        Math.max(all.lastIndexOf('\n'), all.replace("e.g. ", "e.g.,").lastIndexOf(". ")) + 1);
  }
}
