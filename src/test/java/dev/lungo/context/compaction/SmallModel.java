package dev.lungo.context.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.history.session.SessionFixture;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * A model that refuses what does not fit its window or pair up, and keeps only the last request.
 */
public final class SmallModel implements Model {
  private final int window;
  private final boolean tellsWindow;

  /** Answers the requests that offer tools. */
  public ScriptedModel.Step work = ScriptedModel.says("Done.");

  /** Answers the others. */
  public ScriptedModel.Step summary = ScriptedModel.says("Notes on the work.");

  public Request last = new Request("", List.of(), List.of());
  public int overflows;
  public int summaries;

  /** How many requests did not extend the one before. */
  public int breaks;

  public SmallModel(int window, boolean tellsWindow) {
    this.window = window;
    this.tellsWindow = tellsWindow;
  }

  @Override
  public Message.Assistant reply(Request request, Turn turn) throws ModelException {
    assertThat(SessionFixture.pairUp(request.messages())).as("calls and results pair up").isTrue();
    int bytes = request.system().length() + request.tools().toString().length();
    for (Message message : request.messages()) {
      bytes += 40 + message.text().getBytes(UTF_8).length;
      bytes += message instanceof Message.Assistant reply ? reply.calls().toString().length() : 0;
    }
    if (bytes / 4 > window) {
      overflows++;
      throw new ModelException.Overflow("The request is too long.");
    }
    try {
      if (request.tools().isEmpty()) {
        summaries++;
        return summary.reply(request);
      }
      List<Message> before = last.messages();
      List<Message> now = request.messages();
      breaks += before.equals(now.subList(0, Math.min(before.size(), now.size()))) ? 0 : 1;
      last = request;
      return work.reply(request);
    } catch (ModelException | RuntimeException failure) {
      throw failure;
    } catch (Exception failure) {
      throw new AssertionError(failure);
    }
  }

  @Override
  public OptionalInt contextWindow() {
    return tellsWindow ? OptionalInt.of(window) : OptionalInt.empty();
  }

  /** Plays these steps, then says "Done.". */
  public void script(List<ScriptedModel.Step> steps) {
    Iterator<ScriptedModel.Step> rest = steps.iterator();
    work = request -> (rest.hasNext() ? rest.next() : ScriptedModel.says("Done.")).reply(request);
  }

  /** The text of every message of the last request. */
  public String seen() {
    return last.messages().stream().map(Message::text).collect(Collectors.joining("\n"));
  }

  /** A tool that prints so many characters, which begin with its number. */
  public static Tool emitter() {
    record Args(int number, int length) {}
    return Tool.of(
        "emit",
        "Prints.",
        Args.class,
        (args, turn) ->
            new Action(
                new Effect.Internal("emit"),
                call ->
                    ToolOutput.ok(
                        "output\n"
                            + ("mark-" + args.number() + ". some more words\n")
                                .repeat(args.length() / 25))));
  }

  public static ScriptedModel.Step emit(int number, int length) {
    return ScriptedModel.rawCall("emit", "{\"number\":" + number + ",\"length\":" + length + "}");
  }
}
