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
import dev.lungo.safety.permission.Concern.Weight;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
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

/** Lets a call through, refuses it, or asks the user: one question at a time for a whole agent. */
public final class PermissionGate implements Interceptor {
  private static final int MOST_REASONS = 4;

  private final PermissionJudge judge;
  private final PathClassifier places;
  private final ModeSwitch modes;
  private final Approver approver;
  private final UnaryOperator<String> mask;
  private final List<Deputy> deputies = new CopyOnWriteArrayList<>();
  private final Lock asking = new ReentrantLock(true);

  /** What answers of "always" have settled, and how heavy a concern each was given for. */
  private final Map<String, Weight> granted = new ConcurrentHashMap<>();

  private final Set<Path> opened = ConcurrentHashMap.newKeySet();
  private volatile Deputy classifier = (invocation, request) -> Optional.empty();

  /** May answer a question in the user's place. */
  @FunctionalInterface
  public interface Deputy {
    Optional<Approval> answer(Invocation invocation, Approver.Request request)
        throws InterruptedException;
  }

  /** {@code mask} hides secrets in what is recorded. */
  public PermissionGate(
      PermissionJudge judge,
      PathClassifier places,
      ModeSwitch modes,
      Approver approver,
      UnaryOperator<String> mask) {
    this.judge = judge;
    this.places = places;
    this.modes = modes;
    this.approver = approver;
    this.mask = mask;
  }

  /** Puts a deputy before the user, for every question. */
  public void beforeAsking(Deputy deputy) {
    deputies.add(deputy);
  }

  /** Puts a deputy before all others, for what only auto mode's caution would ask about. */
  public void classifyWith(Deputy deputy) {
    classifier = deputy;
  }

  /** What the user has allowed for the rest of the session. */
  public List<String> grants() {
    return granted.keySet().stream().sorted().toList();
  }

  public void forgetGrants() {
    granted.clear();
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next)
      throws ToolException, IOException, InterruptedException {
    Optional<Path> named = namedPath(invocation);
    Optional<String> refusal =
        named.map(Path::normalize).flatMap(judge::denial).map(PermissionGate::refusal);
    if (refusal.isEmpty()) {
      try {
        refusal = refusal(invocation, invocation.call().name(), invocation.action().effects());
      } catch (ToolException | IOException | UncheckedIOException failure) {
        Optional<Path> closed =
            named.map(places::real).filter(path -> !opened.contains(path) && judge.isClosed(path));
        if (closed.isEmpty()) {
          throw failure;
        }
        // The failure may tell what the file holds.
        return judge
            .denial(closed.get())
            .map(denial -> ToolOutput.notRun(refusal(denial)))
            .orElse(
                ToolOutput.failed(
                    "Error: the call failed, and "
                        + closed.get()
                        + " needs the user's leave. Check the arguments, and read the file first if it exists."));
      }
    }
    return refusal.isPresent() ? ToolOutput.notRun(refusal.get()) : next.proceed();
  }

  /**
   * Settles whether the call may have these effects, by the rules for {@code tool}. Returns what to
   * tell the model if not.
   */
  public Optional<String> refusal(Invocation invocation, String tool, List<Effect> effects)
      throws InterruptedException {
    List<Concern> concerns = concerns(invocation, tool, effects);
    Optional<String> refusal = Optional.empty();
    if (!concerns.isEmpty() && concerns.get(0).weight() == Weight.REFUSED) {
      return Optional.of(refusal(concerns.get(0)));
    } else if (!concerns.isEmpty()) {
      invocation.awaitConfirmation();
      refusal = oneAtATime(invocation.turn(), () -> settle(invocation, effects.get(0), concerns));
    }
    if (refusal.isEmpty() && !concerns.isEmpty() && effects.get(0) instanceof Effect.Read read) {
      opened.add(read.path());
    }
    return refusal;
  }

  /** Asks the user something that no call raises, and records the answer. */
  public Approval ask(Approver.Request request, Turn turn) throws InterruptedException {
    return oneAtATime(turn, () -> recorded(approver.ask(request), "user", request, turn));
  }

  private List<Concern> concerns(Invocation invocation, String tool, List<Effect> effects)
      throws InterruptedException {
    Turn turn = invocation.turn();
    List<Concern> concerns = judge.concerns(tool, effects, modeOf(turn), turn.cancellation());
    concerns.removeIf(this::isGranted);
    if (invocation.advice() == Invocation.Advice.ALLOW) {
      concerns.removeIf(concern -> concern.weight() == Weight.ORDINARY);
    } else if (invocation.advice() == Invocation.Advice.ASK) {
      concerns.add(Concern.ruled("a hook wants the user to decide"));
    }
    return concerns;
  }

  private Mode modeOf(Turn turn) {
    return Collections.min(List.of(modes.current(), turn.ceiling()));
  }

  private boolean isGranted(Concern concern) {
    Weight settled = granted.get(concern.always());
    return settled != null && concern.weight().compareTo(settled) <= 0;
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

  private Optional<String> settle(Invocation invocation, Effect shown, List<Concern> concerns)
      throws InterruptedException {
    concerns.removeIf(this::isGranted); // The question before this one may have settled them.
    if (concerns.isEmpty()) {
      return Optional.empty();
    }
    Turn turn = invocation.turn();
    Approver.Request request = request(invocation.call(), shown, concerns);
    if (modes.current() == Mode.DONT_ASK || turn.ceiling() == Mode.DONT_ASK) {
      recorded(Approval.UNATTENDED, "mode", request, turn);
      if (!request.flag().isEmpty()) {
        turn.notice("Refused in dont-ask mode. To allow it: " + request.flag());
      }
      return Optional.of(unattended(request));
    }
    boolean ordinary = concerns.stream().allMatch(concern -> concern.weight() == Weight.ORDINARY);
    Approval approval = answer(invocation, request, ordinary && modeOf(turn) == Mode.AUTO);
    if (approval.kind() == Approval.Kind.ALWAYS && !request.always().isEmpty()) {
      concerns.forEach(concern -> granted.put(concern.always(), concern.weight()));
    }
    return switch (approval.kind()) {
      case ONCE, ALWAYS -> Optional.empty();
      case UNATTENDED -> Optional.of(unattended(request));
      case DENY ->
          Optional.of(
              approval.message().isBlank()
                  ? "Not run: the user declined. Do not try it another way; go on without it, or ask what they want."
                  : "Not run: the user declined, and said: " + approval.message());
    };
  }

  private Approval answer(Invocation invocation, Approver.Request request, boolean classifiable)
      throws InterruptedException {
    Turn turn = invocation.turn();
    Optional<Approval> classified =
        classifiable ? classifier.answer(invocation, request) : Optional.empty();
    if (classified.isPresent()) {
      return recorded(classified.get(), "classifier", request, turn);
    }
    for (Deputy deputy : deputies) {
      Optional<Approval> answer = deputy.answer(invocation, request);
      if (answer.isPresent()) {
        return recorded(answer.get(), "hook", request, turn);
      }
    }
    return recorded(approver.ask(request), "user", request, turn);
  }

  private Approval recorded(Approval approval, String by, Approver.Request request, Turn turn) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("call", request.call().id());
    facts.put("tool", request.call().name());
    facts.put("reason", mask.apply(request.reason()));
    facts.put("answer", approval.kind().name().toLowerCase(Locale.ROOT));
    facts.put("by", by);
    turn.root().transcript().record("approval", facts);
    return approval;
  }

  private static Approver.Request request(ToolCall call, Effect shown, List<Concern> concerns) {
    List<String> reasons = concerns.stream().map(Concern::reason).distinct().toList();
    String reason =
        String.join("; ", reasons.subList(0, Math.min(MOST_REASONS, reasons.size())))
            + (reasons.size() > MOST_REASONS
                ? "; and " + (reasons.size() - MOST_REASONS) + " more"
                : "");
    return new Approver.Request(
        call,
        shown,
        reason,
        all(concerns, Concern::always, ", "),
        all(concerns, Concern::flag, " "));
  }

  /** Empty unless every concern has one. */
  private static String all(
      List<Concern> concerns, Function<Concern, String> part, String separator) {
    List<String> parts = concerns.stream().map(part).distinct().toList();
    return parts.contains("") ? "" : String.join(separator, parts);
  }

  /** Most tools call their file {@code path}. */
  private Optional<Path> namedPath(Invocation invocation) {
    try {
      return Optional.ofNullable(invocation.arguments().path("path").textValue())
          .filter(unused -> !invocation.call().name().startsWith("mcp__"))
          .map(path -> path.startsWith("~/") ? places.home() + path.substring(1) : path)
          .map(places.workspace().root()::resolve);
    } catch (InvalidPathException notPath) {
      return Optional.empty();
    }
  }

  private static String refusal(Concern concern) {
    return "Not run: " + concern.reason() + ".";
  }

  private static String unattended(Approver.Request request) {
    return "Not run: it needs approval, because "
        + request.reason()
        + ". Nobody can be asked now: go on without it, and say in your answer what was left undone.";
  }
}
