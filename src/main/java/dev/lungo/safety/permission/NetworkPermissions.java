package dev.lungo.safety.permission;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.net.HostPort;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.Concern.Severity;
import dev.lungo.safety.sandbox.network.NetworkPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides about the connections of sandboxed commands. A connection raises concerns about its host,
 * from the {@code Network} rules. It also raises those that the command would have raised had it
 * asked for the network at its start, such as loading a secrets file or publishing a package.
 */
record NetworkPermissions(
    RuleSet rules,
    SavedAnswers answers,
    PermissionJudge judge,
    PermissionGate gate,
    boolean unattended)
    implements NetworkPolicy {

  @Override
  public Permit permit(Effect.Run run, Turn turn) {
    return new CommandPermit(run, turn);
  }

  @Override
  public Set<Integer> hostPorts() {
    return hostPorts(false);
  }

  @Override
  public Set<Integer> deniedHostPorts() {
    return hostPorts(true);
  }

  @Override
  public boolean restrictsHosts() {
    return rules.restriction(rule -> rule.hosts().isPresent()).isPresent();
  }

  private Set<Integer> hostPorts(boolean denied) {
    answers.refresh();
    Set<Integer> ports = new HashSet<>();
    for (PermissionRule rule : rules.all()) {
      HostPort named = rule.hosts().map(HostPattern::pattern).orElse(null);
      if (named != null
          && named.isLocal()
          && named.port() != 0
          && denied == (rule.kind() == PermissionRule.Kind.DENY)) {
        ports.add(named.port());
      }
    }
    for (SavedAnswers.Entry entry : answers.entries()) {
      if (!denied && entry.grant().kind() == Grant.Kind.HOST) {
        HostPort.parse(entry.grant().subject(), 0)
            .filter(named -> named.isLocal() && named.port() != 0)
            .ifPresent(named -> ports.add(named.port()));
      }
    }
    return ports;
  }

  /** The concern about a host that no rule allows. */
  private Optional<Concern> unknownHost(Destination destination) {
    HostPort address = destination.address();
    if (rules.allow(rule -> rule.allowsConnection(destination))) {
      return Optional.empty();
    }
    String hosts = address.bracketedHost();
    String reason = "no rule allows that host";
    boolean dangerous = destination.isPrivate() && !destination.registry();
    if (destination.registry()) {
      hosts = HostPattern.REGISTRIES;
      reason = "no rule allows package registries";
    } else if (dangerous) {
      hosts = address.toString();
      reason =
          (destination.name().isEmpty()
                  ? "it is "
                  : destination.name() + " leads to " + address + ", ")
              + (address.isLocal() ? "a port of this machine" : "a private address");
    }
    return Optional.of(
        new Concern(
            dangerous ? Severity.DANGEROUS : Severity.ORDINARY,
            reason,
            Concern.allowFlag("Network(" + hosts + ")"),
            Grant.of(Grant.Kind.HOST, hosts)));
  }

  private final class CommandPermit implements Permit {
    private final Effect.Run run;
    private final Turn turn;

    /** What the user has allowed once. That lasts until the command ends. */
    private final Set<String> allowed = ConcurrentHashMap.newKeySet();

    /** The refusals by turn and concern, so that a client's retries do not ask again. */
    private final Map<String, String> refused = new ConcurrentHashMap<>();

    private @Nullable OnlineConcerns online;

    /**
     * The concerns about the command line if it had the network.
     *
     * @param added those that it does not raise without the network, apart from using the network
     */
    private record OnlineConcerns(Mode mode, List<Concern> all, List<Concern> added) {}

    CommandPermit(Effect.Run run, Turn turn) {
      this.run = run;
      this.turn = turn;
    }

    @Override
    public boolean canAsk() {
      return !unattended && gate.mayAsk(turn);
    }

    @Override
    public Verdict verdict(Destination destination) throws InterruptedException {
      List<Concern> concerns = concerns(destination);
      if (concerns.isEmpty()) {
        return Verdict.ALLOWED;
      }
      Concern worst = concerns.get(0);
      boolean mayAsk = worst.severity() != Severity.REFUSED;
      String reason = (mayAsk ? "it needs approval, because " : "") + worst.reason() + ".";
      return new Verdict(refusal(destination, reason) + wayToAllow(concerns), mayAsk);
    }

    @Override
    public Optional<String> ask(Destination destination, WaitingCall call)
        throws InterruptedException {
      List<Concern> concerns = concerns(destination);
      if (concerns.isEmpty() || concerns.get(0).severity() == Severity.REFUSED) {
        return Optional.of(verdict(destination).refusal()).filter(text -> !text.isEmpty());
      }
      List<String> keys = concerns.stream().map(CommandPermit::key).toList();
      String question = call.turn().id() + keys;
      if (!refused.containsKey(question)) {
        String host = destination.address().toString();
        String action =
            "connect to "
                + host.replaceFirst(":443$", "")
                + " for `"
                + PlainText.line(run.command(), 200)
                + "`";
        Effect shown = new Effect.External(host, action, false, "");
        Optional<String> refusal = gate.refusal(call, shown, concerns);
        if (refusal.isEmpty()) {
          allowed.addAll(keys);
          return refusal;
        }
        String reason = refusal.get().replaceFirst("^Not run: ", "");
        boolean declined = reason.startsWith("the user declined");
        refused.put(
            question, refusal(destination, reason) + (declined ? "" : wayToAllow(concerns)));
      }
      return Optional.ofNullable(refused.get(question));
    }

    /** The open concerns, the most severe first. */
    private List<Concern> concerns(Destination destination) throws InterruptedException {
      answers.refresh();
      Mode mode = gate.modeOf(turn);
      List<Concern> concerns = new ArrayList<>();
      rules
          .restriction(rule -> rule.hosts().filter(hosts -> hosts.matches(destination)).isPresent())
          .ifPresent(rule -> concerns.add(Concern.fromRule(rule, subject(rule, destination))));
      // A command that was started with the network has passed all the other checks.
      if (run.reach() == Effect.Reach.SANDBOX && mode != Mode.BYPASS) {
        boolean planning = mode == Mode.PLAN;
        OnlineConcerns command = online(planning ? Mode.AUTO : mode);
        // An allow rule that names the program gives it the network.
        boolean hasNetwork = !planning && command.all().stream().allMatch(answers::settle);
        unknownHost(destination)
            .filter(concern -> !hasNetwork || concern.severity() != Severity.ORDINARY)
            .filter(concern -> concerns.isEmpty()) // An ask rule's question stands for both.
            .ifPresent(concerns::add);
        concerns.addAll(command.added());
        if (planning && !command.added().isEmpty()) {
          concerns.add(Concern.READ_ONLY);
        }
      }
      concerns.removeIf(
          concern ->
              concern.severity() != Severity.REFUSED
                  && (answers.settle(concern) || allowed.contains(key(concern))));
      concerns.sort(Comparator.comparing(Concern::severity).reversed());
      return concerns;
    }

    private synchronized OnlineConcerns online(Mode mode) throws InterruptedException {
      if (online == null || online.mode() != mode) {
        List<Concern> all = judged(Effect.Reach.NETWORK, mode);
        List<Concern> added = new ArrayList<>(all);
        added.removeIf(concern -> concern.severity() == Severity.ORDINARY);
        if (!added.isEmpty()) {
          added.removeAll(judged(Effect.Reach.SANDBOX, mode));
        }
        online = new OnlineConcerns(mode, all, added);
      }
      return online;
    }

    /** A job outlives its turn, so the turn's cancellation does not apply. */
    private List<Concern> judged(Effect.Reach reach, Mode mode) throws InterruptedException {
      Effect effect =
          new Effect.Run(run.command(), run.directory(), reach, run.background(), run.redefined());
      return judge.concerns("run_command", List.of(effect), mode, new Cancellation());
    }

    private static String subject(PermissionRule rule, Destination destination) {
      return rule.hosts().orElseThrow().isRegistries()
          ? "a package registry"
          : destination.address().toString();
    }

    /** Concerns with the same key share one question, as all registries do. */
    private static String key(Concern concern) {
      return concern.grant().equals(Grant.NONE)
          ? concern.reason()
          : concern.severity() + concern.grant().label();
    }

    private static String wayToAllow(List<Concern> concerns) {
      List<String> flags = concerns.stream().map(Concern::flag).distinct().toList();
      return flags.contains("")
          ? ""
          : " The user can allow it with " + String.join(" ", flags) + ".";
    }

    private static String refusal(Destination destination, String reason) {
      return "The connection to " + destination.address() + " was refused: " + reason;
    }
  }
}
