package dev.lungo.context.compaction;

import dev.lungo.config.Key;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.extension.hook.Hooks;
import dev.lungo.history.session.Sessions;
import dev.lungo.loop.Context;
import dev.lungo.model.Model;
import dev.lungo.model.ModelDecorator;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.TokenEstimate;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps a conversation within the model's window. {@link WindowGauge} estimates the size of each
 * request, and corrects itself by what the server counts or refuses. When a request would not fit,
 * {@link Compactor} first moves old tool output into files that the model can read again, and then
 * has the model summarise the older messages. The latest messages stay as they are, and lungo
 * itself carries over what a summary might get wrong ({@link PreservedFacts}) and the skills and
 * instructions that were loaded ({@link StandingInstructions}).
 */
public final class Compaction implements Feature {
  private static final int MAX_RETRIES = 6;

  private static final Key<Integer> MAX_TOKENS = Key.count("compaction.maxTokens", 200_000);

  public static final List<Key<?>> KEYS = List.of(MAX_TOKENS);

  private final Setup setup;
  private final Hooks hooks;
  private final Secrets secrets;
  private final Supplier<Model> model;
  private final Context conversation;

  /**
   * The settings and folders that a compaction needs.
   *
   * @param maxWindow the window when the model's is larger or unknown; it also bounds memory
   * @param outputs the folder for text that is moved out of the conversation, which the model may
   *     read
   * @param root the workspace
   */
  record Setup(int maxWindow, Supplier<Path> outputs, Path root) {}

  /** {@code model} and {@code conversation} are the user's own, for the slash commands. */
  public Compaction(
      Settings settings,
      Workspace workspace,
      Sessions sessions,
      Hooks hooks,
      Secrets secrets,
      Supplier<Model> model,
      Context conversation) {
    this.setup = new Setup(settings.get(MAX_TOKENS), sessions::outputs, workspace.root());
    this.hooks = hooks;
    this.secrets = secrets;
    this.model = model;
    this.conversation = conversation;
  }

  /** A context that compacts the conversation when a request of {@code whole} would not fit. */
  public Context fitting(Context whole, Model target) {
    return turn -> fit(whole.request(turn), target, turn);
  }

  /** When the server refuses a conversation as too long, compacts it and asks again. */
  public ModelDecorator overflowRecovery() {
    return this::replyOrCompact;
  }

  /** Notes the files that a turn changed, to list them after a summary. */
  public void recordChanges(Receipt receipt, Transcript transcript) {
    if (!receipt.changes().isEmpty()) {
      transcript.state(ChangedPaths.class, ChangedPaths::new).add(receipt);
    }
  }

  /** How full the window is. Never blocks. */
  public int percentUsed(Transcript transcript) {
    WindowGauge gauge = WindowGauge.of(transcript);
    long size = gauge.size(transcript.messages());
    return (int)
        Math.min(100, 100 * size / Math.max(1, gauge.window(model.get(), setup.maxWindow())));
  }

  @Override
  public List<SlashCommand> commands() {
    return List.of(
        new SlashCommand(
            "compact",
            "[WHAT TO KEEP]",
            "Summarise the conversation so far",
            false,
            this::compactNow),
        new SlashCommand("context", "", "Show what fills the window", true, this::describe));
  }

  private Request fit(Request request, Model target, Turn turn)
      throws ModelException, InterruptedException {
    WindowGauge gauge = WindowGauge.of(turn.transcript());
    int window = gauge.window(target, setup.maxWindow());
    if (!gauge.isFull(gauge.size(request), window) || gauge.room(window) < Compactor.MIN_ROOM) {
      return request;
    }
    boolean own = turn.root() == turn;
    Optional<String> objection = own ? hooks.beforeCompaction(false, "", turn) : Optional.empty();
    if (objection.isPresent()) {
      turn.notice("A hook refused the compaction: " + objection.get());
    } else {
      String before = summary(turn);
      new Compactor(setup, target, turn).makeRoom();
      if (own && !summary(turn).equals(before)) {
        hooks.afterCompaction(false, summary(turn), turn);
      }
    }
    Request shorter = request.withMessages(turn.transcript().messages());
    gauge.postponeNext(gauge.size(shorter), window);
    return shorter;
  }

  private Message.Assistant replyOrCompact(Request first, Turn turn, Model next)
      throws ModelException, InterruptedException {
    if (!first.messages().equals(turn.transcript().messages())) {
      // A side request, such as for a summary, handles its own overflow.
      return next.reply(first, turn);
    }
    WindowGauge gauge = WindowGauge.of(turn.transcript());
    Request request = first;
    for (int retries = 0; ; retries++) {
      try {
        Message.Assistant reply = next.reply(request, turn);
        gauge.recordCount(gauge.size(request), reply.usage().input());
        return reply;
      } catch (ModelException.Overflow overflow) {
        int refused = gauge.size(request);
        gauge.recordOverflow(refused, gauge.window(next, setup.maxWindow()));
        request = fit(request, next, turn);
        if (retries == MAX_RETRIES || gauge.size(request) >= refused) {
          gauge.forget();
          throw new ModelException(
              overflow.getMessage()
                  + " Compaction cannot make it fit: give the model a larger window, or shorten"
                  + " what /context shows.",
              overflow);
        }
      }
    }
  }

  /** Summarises now, however much room there is. */
  private SlashCommand.Reply compactNow(String focus, Turn turn) throws InterruptedException {
    try {
      Request request = conversation.request(turn);
      WindowGauge.of(turn.transcript()).size(request);
      Optional<String> objection = hooks.beforeCompaction(true, focus, turn);
      if (objection.isPresent()) {
        return new SlashCommand.Text("A hook refused the compaction: " + objection.get(), true);
      }
      Optional<String> saved =
          new Compactor(setup, model.get(), turn)
              .summarise(secrets.mask(focus), TokenEstimate.of(request.messages()));
      if (saved.isPresent()) {
        hooks.afterCompaction(true, summary(turn), turn);
      }
      return new SlashCommand.Text(
          saved.orElse("The conversation is as short as a summary would be."));
    } catch (ModelException failure) {
      return new SlashCommand.Text("Nothing has changed. " + ErrorMessages.describe(failure));
    }
  }

  /** The summary that the conversation holds; empty if there is none. */
  private static String summary(Turn turn) {
    for (Message message : turn.transcript().messages()) {
      if (message instanceof Message.User note
          && !note.typed()
          && note.text().startsWith(PreservedFacts.SUMMARY)) {
        return note.text().substring(PreservedFacts.SUMMARY.length());
      }
    }
    return "";
  }

  private SlashCommand.Reply describe(String unused, Turn turn) throws InterruptedException {
    try {
      Model current = model.get();
      WindowGauge gauge = WindowGauge.of(turn.transcript());
      return new SlashCommand.Text(
          ContextBreakdown.of(
                  conversation.request(turn), gauge, gauge.window(current, setup.maxWindow()))
              + (current.contextWindow().isPresent()
                  ? ""
                  : "\nThe model's own window is not known: --context-window states it."));
    } catch (ModelException failure) {
      return new SlashCommand.Text(ErrorMessages.describe(failure), true);
    }
  }
}
