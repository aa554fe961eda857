package dev.lungo.conversation;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One turn of a conversation, from the user's prompt to the model's last reply. It gives the loop
 * and the tools access to the transcript, the event listener and the cancellation, and it counts
 * steps and usage.
 */
public final class Turn {
  private final String id;
  private final String agent;
  private final Transcript transcript;
  private final Consumer<AgentEvent> listener;
  private final UnaryOperator<String> mask;
  private final Cancellation cancellation;
  private final @Nullable Turn parent;
  private final Mode widestMode;
  private final StringBuilder unfinished = new StringBuilder();
  private Usage usage = Usage.NONE;
  private int steps;
  private boolean leakedCall;

  public Turn(Transcript transcript, Consumer<AgentEvent> listener) {
    this(transcript, listener, UnaryOperator.identity());
  }

  /** {@code mask} hides secrets in every user-role message that is added to the conversation. */
  public Turn(Transcript transcript, Consumer<AgentEvent> listener, UnaryOperator<String> mask) {
    this.id = Ids.next();
    this.agent = "";
    this.transcript = transcript;
    this.listener = listener;
    this.mask = mask;
    this.cancellation = new Cancellation();
    this.parent = null;
    this.widestMode = Mode.BYPASS;
  }

  private Turn(
      Turn parent,
      String agent,
      Transcript transcript,
      Consumer<AgentEvent> listener,
      Mode widestMode) {
    this.id = parent.id;
    this.agent = agent;
    this.transcript = transcript;
    this.listener = listener;
    this.mask = parent.mask;
    this.cancellation = parent.cancellation.child();
    this.parent = parent;
    this.widestMode = widestMode;
  }

  /**
   * A subagent's turn. It has its own transcript, shares this turn's id, adds to its usage and is
   * cancelled with it.
   */
  public Turn delegate(String name, Transcript own, Mode widest) {
    Consumer<AgentEvent> relay = event -> emit(new AgentEvent.Subagent(name, event));
    Mode narrower = widest.compareTo(widestMode) < 0 ? widest : widestMode;
    return new Turn(this, name, own, relay, narrower);
  }

  /**
   * A turn for a request that the user should not see, such as a summary. Its usage counts towards
   * this turn.
   */
  public Turn sideTurn() {
    return new Turn(this, agent, new Transcript(), event -> {}, widestMode);
  }

  public String id() {
    return id;
  }

  /**
   * The name of the subagent whose turn this is, such as "explorer-1". Empty for the user's own.
   */
  public String agent() {
    return agent;
  }

  /** The user's own turn: this one, or its outermost parent. */
  public Turn root() {
    return parent == null ? this : parent.root();
  }

  /** The most permissive mode that this turn may use, whatever the session's mode is. */
  public Mode widestMode() {
    return widestMode;
  }

  public Transcript transcript() {
    return transcript;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** Appends to the conversation. Adding a reply counts a step and charges its usage. */
  public void add(Message message) {
    if (message instanceof Message.Assistant reply) {
      countStep();
      charge(reply.usage());
    } else if (message instanceof Message.User user) {
      message = new Message.User(mask.apply(user.text()), user.images(), user.typed());
    }
    transcript.add(this, message);
    emit(new AgentEvent.Added(message));
  }

  /** The text with its secrets hidden, for what reaches the model outside a message. */
  public String mask(String text) {
    return mask.apply(text);
  }

  /** The text of a reply that is still streaming, or that never ended. */
  public synchronized String unfinishedText() {
    return unfinished.toString();
  }

  /** Notes that the reply under way holds a tool call as text, which cannot run. */
  public synchronized void markLeakedCall() {
    leakedCall = true;
  }

  /** Whether {@link #markLeakedCall} has been called since this was last asked. */
  public synchronized boolean takeLeakedCall() {
    boolean marked = leakedCall;
    leakedCall = false;
    return marked;
  }

  public void emit(AgentEvent event) {
    trackUnfinishedText(event);
    listener.accept(event);
  }

  public void notice(String text) {
    emit(new AgentEvent.Notice(text));
  }

  /** Adds usage to this turn and its parents. */
  public synchronized void charge(Usage spent) {
    usage = usage.plus(spent);
    if (parent != null) {
      parent.charge(spent);
    }
  }

  public synchronized Usage usage() {
    return usage;
  }

  public synchronized int steps() {
    return steps;
  }

  private synchronized void countStep() {
    steps++;
    unfinished.setLength(0);
  }

  private synchronized void trackUnfinishedText(AgentEvent event) {
    if (event instanceof AgentEvent.Text text) {
      unfinished.append(text.delta());
    } else if (event instanceof AgentEvent.Retrying) {
      unfinished.setLength(0);
    }
  }
}
