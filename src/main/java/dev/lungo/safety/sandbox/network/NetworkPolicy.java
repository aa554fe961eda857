package dev.lungo.safety.sandbox.network;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.net.HostPort;
import dev.lungo.tool.Invocation;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides where sandboxed commands may connect. The permission check implements it. */
public interface NetworkPolicy {

  /** The decisions for one command, which remember what the user answered about it. */
  Permit permit(Effect.Run run, Turn turn);

  /** The ports of the host's loopback that a rule allows or asks about. */
  Set<Integer> hostPorts();

  /** The ports of the host's loopback that a rule denies. */
  Set<Integer> deniedHostPorts();

  /** Whether a deny or ask rule names the network. Only the proxy can enforce such a rule. */
  boolean restrictsHosts();

  /** The decisions for one command. */
  interface Permit {

    /** Whether there is a user to ask. */
    boolean canAsk();

    /** What the rules, the mode and earlier answers say. It asks nobody. */
    Verdict verdict(Destination destination) throws InterruptedException;

    /** Asks the user, and returns the refusal for the model unless the answer is yes. */
    Optional<String> ask(Destination destination, WaitingCall call) throws InterruptedException;
  }

  /**
   * Where a command wants to connect.
   *
   * @param registry whether it is a common package registry, or a mirror in the user's settings
   * @param isPrivate whether it is an address of this machine or of a private network
   * @param name the name that resolved to this address; empty if the command gave it directly
   */
  record Destination(HostPort address, boolean registry, boolean isPrivate, String name) {}

  /**
   * Whether a connection may go ahead.
   *
   * @param refusal what to tell the model if it does not; empty if it is allowed
   * @param mayAsk whether the user could allow it
   */
  record Verdict(String refusal, boolean mayAsk) {
    public static final Verdict ALLOWED = new Verdict("", false);
  }

  /**
   * The call in whose name a question is asked.
   *
   * @param invocation null for a command of the user's own, such as {@code --verify}
   */
  record WaitingCall(ToolCall call, Turn turn, @Nullable Invocation invocation) {
    public static WaitingCall of(Invocation invocation) {
      return new WaitingCall(invocation.call(), invocation.turn(), invocation);
    }
  }
}
