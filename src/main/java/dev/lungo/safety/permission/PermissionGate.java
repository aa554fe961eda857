package dev.lungo.safety.permission;

import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.HomeFolder;
import dev.lungo.safety.permission.Concern.Severity;
import dev.lungo.safety.sandbox.network.NetworkPolicy.WaitingCall;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The interceptor that runs a call, refuses it, or asks the user, depending on the concerns that
 * {@link PermissionJudge} finds. An agent and its subagents ask only one question at a time.
 */
public final class PermissionGate implements Interceptor {
  private static final int MAX_REASONS = 4;

  private final PermissionJudge judge;
  private final PathClassifier paths;
  private final ModeSwitch modes;
  private final SavedAnswers answers;
  private final NoSandboxOffer noSandbox;
  private final Approver approver;
  private final UnaryOperator<String> mask;
  private final List<Delegate> delegates = new CopyOnWriteArrayList<>();
  private final Lock asking = new ReentrantLock(true);

  private final Set<Path> approvedReads = ConcurrentHashMap.newKeySet();
  private volatile Delegate classifier = (invocation, request) -> Optional.empty();

  /** Something that may answer a question instead of the user: a hook or the classifier. */
  @FunctionalInterface
  public interface Delegate {
    Optional<Approval> answer(Invocation invocation, Approver.Request request)
        throws InterruptedException;
  }

  /** {@code mask} hides secrets in what is recorded. */
  PermissionGate(
      PermissionJudge judge,
      PathClassifier paths,
      ModeSwitch modes,
      SavedAnswers answers,
      NoSandboxOffer noSandbox,
      Approver approver,
      UnaryOperator<String> mask) {
    this.judge = judge;
    this.paths = paths;
    this.modes = modes;
    this.answers = answers;
    this.noSandbox = noSandbox;
    this.approver = approver;
    this.mask = mask;
  }

  /** Adds a delegate that gets every question before the user does. */
  void beforeAsking(Delegate delegate) {
    delegates.add(delegate);
  }

  /** Sets the delegate that is asked first, but only about ordinary concerns in auto mode. */
  void classifyWith(Delegate delegate) {
    classifier = delegate;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next)
      throws ToolException, IOException, InterruptedException {
    answers.refresh();
    Optional<Path> named = namedPath(invocation);
    Optional<String> refusal =
        named.map(Path::normalize).flatMap(judge::denial).map(PermissionGate::refusal);
    if (refusal.isEmpty()) {
      try {
        refusal = refusal(invocation, invocation.call().name(), invocation.action().effects());
      } catch (ToolException | IOException | UncheckedIOException failure) {
        Optional<Path> restricted =
            named
                .map(paths::real)
                .filter(path -> !approvedReads.contains(path) && judge.needsPermissionToRead(path));
        if (restricted.isEmpty()) {
          throw failure;
        }
        // The error message could reveal the file's contents.
        return judge
            .denial(restricted.get())
            .map(denial -> ToolOutput.notRun(refusal(denial)))
            .orElse(
                ToolOutput.failed(
                    "Error: the call failed, and "
                        + restricted.get()
                        + " needs the user's permission. Check the arguments, and read the file first if it exists."));
      }
    }
    return refusal.isPresent() ? ToolOutput.notRun(refusal.get()) : next.proceed();
  }

  /**
   * Decides whether the call may have these effects, by the rules for {@code tool}. If it may not,
   * returns the refusal for the model.
   */
  Optional<String> refusal(Invocation invocation, String tool, List<Effect> effects)
      throws InterruptedException {
    List<Concern> concerns = concerns(invocation, tool, effects);
    Optional<String> refusal = Optional.empty();
    if (!concerns.isEmpty() && concerns.get(0).severity() == Severity.REFUSED) {
      return Optional.of(refusal(concerns.get(0)));
    } else if (!concerns.isEmpty()) {
      invocation.awaitConfirmation();
      refusal = refusal(WaitingCall.of(invocation), effects.get(0), concerns);
    }
    if (refusal.isEmpty() && !concerns.isEmpty() && effects.get(0) instanceof Effect.Read read) {
      approvedReads.add(read.path());
    }
    return refusal;
  }

  /** Asks about the concerns, and returns the refusal for the model unless the answer is yes. */
  Optional<String> refusal(WaitingCall call, Effect shown, List<Concern> concerns)
      throws InterruptedException {
    return oneAtATime(call.turn(), () -> requestApproval(call, shown, concerns));
  }

  /** Asks the user a question that is not about a tool call, and records the answer. */
  Approval ask(Approver.Request request, Turn turn) throws InterruptedException {
    return oneAtATime(turn, () -> recorded(approver.ask(request), "user", request, turn));
  }

  /** The concerns that no answer or hook has settled. */
  List<Concern> concerns(Invocation invocation, String tool, List<Effect> effects)
      throws InterruptedException {
    List<Concern> concerns = concerns(invocation.turn(), tool, effects);
    if (invocation.advice() == Invocation.Advice.ALLOW) {
      concerns.removeIf(concern -> concern.severity() == Severity.ORDINARY);
    } else if (invocation.advice() == Invocation.Advice.ASK) {
      concerns.add(Concern.mustAsk("a hook wants the user to decide"));
    }
    judge
        .aboutArguments(invocation.toolForHooks(), invocation.arguments())
        .ifPresent(concerns::add);
    concerns.sort(Comparator.comparing(Concern::severity).reversed());
    return concerns;
  }

  /** The concerns that no answer has settled, the most severe first. */
  List<Concern> concerns(Turn turn, String tool, List<Effect> effects) throws InterruptedException {
    Mode mode = modeOf(turn);
    List<Concern> concerns = judge.concerns(tool, effects, mode, turn.cancellation());
    concerns.removeIf(answers::settle);
    concerns = noSandbox.replace(concerns, tool, effects, mode, turn.cancellation());
    for (Effect effect : effects) {
      if (effect instanceof Effect.Edit edit && answers.areIn(edit.path())) {
        concerns.add(0, Concern.refused("only the user can change the saved permissions"));
      }
    }
    return concerns;
  }

  boolean mayAsk(Turn turn) {
    return modes.current() != Mode.DONT_ASK && turn.widestMode() != Mode.DONT_ASK;
  }

  Mode modeOf(Turn turn) {
    return Collections.min(List.of(modes.current(), turn.widestMode()));
  }

  private <T> T oneAtATime(Turn turn, Cancellation.Blocking<T, RuntimeException> question)
      throws InterruptedException {
    return turn.cancellation()
        .interruptibly(
            () -> {
              asking.lockInterruptibly();
              try {
                return question.call();
              } finally {
                asking.unlock();
              }
            });
  }

  private Optional<String> requestApproval(WaitingCall call, Effect shown, List<Concern> concerns)
      throws InterruptedException {
    concerns.removeIf(answers::settle); // An earlier question's answer may have allowed them.
    if (concerns.isEmpty()) {
      return Optional.empty();
    }
    Turn turn = call.turn();
    Approver.Request request = request(call.call(), shown, concerns);
    if (!mayAsk(turn)) {
      recorded(Approval.UNATTENDED, "mode", request, turn);
      if (!request.flag().isEmpty()) {
        turn.notice("Refused in dont-ask mode. To allow it: " + request.flag());
      }
      return Optional.of(unattended(request));
    }
    boolean ordinary =
        concerns.stream().allMatch(concern -> concern.severity() == Severity.ORDINARY);
    Invocation invocation = call.invocation();
    Approval approval =
        invocation == null
            ? recorded(approver.ask(request), "user", request, turn)
            : answer(invocation, request, ordinary && modeOf(turn) == Mode.AUTO);
    if (!request.always().isEmpty()) {
      remember(approval, concerns);
    }
    return switch (approval.kind()) {
      case ONCE, ALWAYS, ALWAYS_IN_PROJECT, ALWAYS_EVERYWHERE -> Optional.empty();
      case UNATTENDED -> Optional.of(unattended(request));
      case DENY ->
          Optional.of(
              approval.message().isBlank()
                  ? "Not run: the user declined. Do not try it another way; go on without it, or ask what they want."
                  : "Not run: the user declined, and said: " + approval.message());
    };
  }

  private void remember(Approval approval, List<Concern> concerns) {
    Optional<SavedAnswers.Scope> scope = SavedAnswers.Scope.of(approval);
    for (Concern concern : concerns) {
      scope.ifPresent(lasting -> answers.add(lasting, concern.grant(), concern.severity()));
    }
  }

  private Approval answer(Invocation invocation, Approver.Request request, boolean classifiable)
      throws InterruptedException {
    Turn turn = invocation.turn();
    Optional<Approval> classified =
        classifiable ? classifier.answer(invocation, request) : Optional.empty();
    if (classified.isPresent()) {
      return recorded(classified.get(), "classifier", request, turn);
    }
    for (Delegate delegate : delegates) {
      Optional<Approval> answer = delegate.answer(invocation, request);
      if (answer.isPresent()) {
        return recorded(answer.get(), "hook", request, turn);
      }
    }
    Approval approval = recorded(approver.ask(request), "user", request, turn);
    noSandbox.noteAnswer(request, approval, turn);
    return approval;
  }

  private Approval recorded(Approval approval, String by, Approver.Request request, Turn turn) {
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("call", request.call().id());
    fields.put("tool", request.call().name());
    fields.put("reason", mask.apply(request.reason()));
    fields.put("answer", approval.kind().name().toLowerCase(Locale.ROOT));
    fields.put("by", by);
    turn.root().transcript().record("approval", fields);
    return approval;
  }

  private Approver.Request request(ToolCall call, Effect shown, List<Concern> concerns) {
    List<String> reasons = Concern.reasons(concerns);
    String reason =
        String.join("; ", reasons.subList(0, Math.min(MAX_REASONS, reasons.size())))
            + (reasons.size() > MAX_REASONS
                ? "; and " + (reasons.size() - MAX_REASONS) + " more"
                : "");
    String always = joinAll(concerns, concern -> concern.grant().label(), "; ");
    return new Approver.Request(
        call,
        shown,
        reason,
        mask.apply(always).equals(always) ? always : "", // A secret is never saved.
        joinAll(concerns, Concern::flag, " "),
        concerns.stream().allMatch(concern -> concern.grant().suitsAllProjects()));
  }

  /** Joins one field of all the concerns. The result is empty if any concern lacks that field. */
  private static String joinAll(
      List<Concern> concerns, Function<Concern, String> part, String separator) {
    List<String> parts = concerns.stream().map(part).distinct().toList();
    return parts.contains("") ? "" : String.join(separator, parts);
  }

  /** The call's {@code path} argument, which is the name that most tools use for their file. */
  private Optional<Path> namedPath(Invocation invocation) {
    try {
      return Optional.ofNullable(invocation.arguments().path("path").textValue())
          .filter(unused -> !invocation.call().name().startsWith("mcp__"))
          .map(this::resolve);
    } catch (InvalidPathException notPath) {
      return Optional.empty();
    }
  }

  Path resolve(String path) {
    return paths.workspace().root().resolve(HomeFolder.expand(path, paths.home()));
  }

  private static String refusal(Concern concern) {
    return "Not run: " + concern.reason() + ".";
  }

  private String unattended(Approver.Request request) {
    return "Not run: it needs approval, because "
        + request.reason()
        + ". Nobody can be asked now: "
        + otherWay(request.effect())
        + "go on without it, and say in your answer what was left undone.";
  }

  /** A model often asks for more than it needs. This says what it may do without permission. */
  private String otherWay(Effect effect) {
    if (effect instanceof Effect.Run run && run.reach() == Effect.Reach.HOST) {
      return "try it without outside=true, or ";
    } else if (effect instanceof Effect.Run run && run.reach() == Effect.Reach.NETWORK) {
      return "try it without network=true, or ";
    }
    Path path =
        effect instanceof Effect.Edit edit
            ? edit.path()
            : effect instanceof Effect.Read read ? read.path() : null;
    return path == null || paths.workspace().contains(path)
        ? ""
        : "use a path relative to the workspace, or ";
  }
}
