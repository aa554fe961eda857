package dev.lungo.safety.sandbox.network;

import dev.lungo.conversation.Outcome;
import dev.lungo.platform.process.SocketTable;
import dev.lungo.safety.sandbox.network.NetworkPolicy.Destination;
import dev.lungo.safety.sandbox.network.NetworkPolicy.Permit;
import dev.lungo.safety.sandbox.network.NetworkPolicy.Verdict;
import dev.lungo.safety.sandbox.network.NetworkPolicy.WaitingCall;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One command's use of the proxy. A connection that needs a question waits in a queue here, and the
 * tool call that waits for the command asks it, on its own thread. No call waits for a job, or for
 * a build daemon that works for later commands, so any call asks a job's questions and reports its
 * refusals.
 */
public final class CommandNetwork {
  /** How long a job's connection waits for a call that can ask about it. */
  private static final int JOB_WAIT_SECONDS = 60;

  /** How long a job that listens nowhere is taken for a server that is still starting. */
  private static final int START_SECONDS = 30;

  private static final int MAX_NOTES = 3;

  private final List<CommandNetwork> running;
  private final Permit permit;
  private final Consumer<CommandNetwork> onOpen;
  private final long created = System.nanoTime();
  private final Queue<Question> questions = new ConcurrentLinkedQueue<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private volatile Supplier<List<ProcessHandle>> processes = List::of;
  private volatile boolean isJob;
  private volatile boolean refused;
  private volatile boolean jobRefused;

  /** The ports of the host that it may want, and about which the user can be asked. */
  volatile Set<Integer> namedPorts = Set.of();

  private record Question(Destination destination, CompletableFuture<Optional<String>> refusal) {}

  /** {@code running} lists the session's commands that may use the proxy now. */
  CommandNetwork(List<CommandNetwork> running, Permit permit, Consumer<CommandNetwork> onOpen) {
    this.onOpen = onOpen;
    this.running = running;
    this.permit = permit;
  }

  /** Lets the command use the proxy. Call this before it starts. */
  public void open() {
    if (!running.contains(this)) {
      running.add(this);
    }
    onOpen.accept(this);
  }

  /** Names the command's processes, by which its connections are told from other commands'. */
  public void identifyBy(Supplier<List<ProcessHandle>> own) {
    processes = own;
  }

  public void becomeJob() {
    isJob = true;
  }

  public void close() {
    running.remove(this);
  }

  /** Asks the questions that connections wait for. Returns false if there were none. */
  public boolean askQuestions(WaitingCall call) {
    boolean asked = false;
    for (CommandNetwork command : thisAndJobs()) {
      for (Question next; (next = command.questions.poll()) != null; asked = true) {
        Optional<String> refusal = Optional.of("The turn was interrupted.");
        try {
          refusal = command.permit.ask(next.destination(), call);
          refusal.ifPresent(command::noteRefusal);
        } catch (InterruptedException interrupted) {
          call.turn().cancellation().cancel(new Outcome.Interrupted());
        } finally {
          next.refusal().complete(refusal);
        }
      }
    }
    return asked;
  }

  /** Takes what the model should know about refused and failed connections. It may be empty. */
  public String takeNotes() {
    List<String> taken = new ArrayList<>();
    for (CommandNetwork command : thisAndJobs()) {
      synchronized (command.notes) {
        taken.addAll(command.notes);
        jobRefused |= command.refused && !command.notes.isEmpty();
        command.notes.clear();
      }
    }
    return String.join(" ", taken);
  }

  /**
   * Whether one of this command's connections has been refused. A job's refusal that it reported
   * counts only if it failed, since the job may have nothing to do with it.
   */
  public boolean wasRefused(boolean failed) {
    return refused || (failed && jobRefused);
  }

  boolean made(int clientPort, int serverPort) {
    return SocketTable.heldBy(processes.get())
        .anyMatch(socket -> socket.port() == clientPort && socket.peerPort() == serverPort);
  }

  boolean mayBeStartingServer() {
    return isJob
        && System.nanoTime() - created < TimeUnit.SECONDS.toNanos(START_SECONDS)
        && SocketTable.heldBy(processes.get()).noneMatch(SocketTable.Entry::listens);
  }

  /** Returns the refusal unless the command may connect there. It waits for the user's answer. */
  Optional<String> refusal(Destination destination) throws InterruptedException {
    Verdict verdict = permit.verdict(destination);
    if (verdict.refusal().isEmpty()) {
      return Optional.empty();
    } else if (verdict.mayAsk()) {
      Question question = new Question(destination, new CompletableFuture<>());
      CompletableFuture<Optional<String>> answer = question.refusal();
      questions.add(question);
      for (int waited = 1; !answer.isDone(); waited++) {
        answer.copy().completeOnTimeout(Optional.empty(), 1, TimeUnit.SECONDS).join();
        boolean abandoned = !running.contains(this) || (isJob && waited >= JOB_WAIT_SECONDS);
        if (abandoned && questions.remove(question)) {
          break;
        }
      }
      if (answer.isDone()) {
        return answer.join();
      }
    }
    noteRefusal(verdict.refusal());
    return Optional.of(verdict.refusal());
  }

  void note(String text) {
    synchronized (notes) {
      if (notes.size() < MAX_NOTES) {
        notes.add(text);
      }
    }
  }

  private void noteRefusal(String text) {
    refused = true;
    note(text);
  }

  private List<CommandNetwork> thisAndJobs() {
    List<CommandNetwork> commands = new ArrayList<>(List.of(this));
    for (CommandNetwork other : running) {
      if (other.isJob && other != this) {
        commands.add(other);
      }
    }
    return commands;
  }
}
