package dev.lungo.frontend.acp;

import com.agentclientprotocol.sdk.spec.AcpSchema.AvailableCommand;
import com.agentclientprotocol.sdk.spec.AcpSchema.AvailableCommandInput;
import com.agentclientprotocol.sdk.spec.AcpSchema.AvailableCommandsUpdate;
import com.agentclientprotocol.sdk.spec.AcpSchema.CurrentModeUpdate;
import com.agentclientprotocol.sdk.spec.AcpSchema.SessionMode;
import com.agentclientprotocol.sdk.spec.AcpSchema.SessionModeState;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.SlashCommand;
import java.util.Arrays;
import java.util.List;

/** Keeps the editor's menus of modes and commands up to date. */
final class EditorMenus {
  private final EditorPanel editor;
  private Mode mode;
  private List<String> commands = List.of();

  EditorMenus(EditorPanel editor, Mode mode) {
    this.editor = editor;
    this.mode = mode;
  }

  synchronized SessionModeState modes() {
    return new SessionModeState(
        mode.label(), Arrays.stream(Mode.values()).map(EditorMenus::item).toList());
  }

  /** Sends the mode if it has changed, as it does when the user approves a plan. */
  synchronized void showMode(Mode now) {
    if (now != mode) {
      mode = now;
      editor.send(new CurrentModeUpdate(null, now.label()));
    }
  }

  /** Sends the commands if they have changed, as they do when an MCP server joins. */
  synchronized void showCommands(List<SlashCommand> now) {
    List<String> names = now.stream().map(SlashCommand::name).toList();
    if (!names.equals(commands)) {
      commands = names;
      editor.send(new AvailableCommandsUpdate(null, now.stream().map(EditorMenus::item).toList()));
    }
  }

  private static AvailableCommand item(SlashCommand command) {
    return new AvailableCommand(
        command.name(),
        command.description(),
        command.hint().isEmpty() ? null : new AvailableCommandInput(command.hint()));
  }

  private static SessionMode item(Mode mode) {
    String id = mode.label();
    return switch (mode) {
      case PLAN -> new SessionMode(id, "Plan", "Read only, and end with a plan to approve.");
      case DONT_ASK -> new SessionMode(id, "Don't ask", "Do what rules allow; refuse the rest.");
      case ASK -> new SessionMode(id, "Ask", "Ask before edits and commands.");
      case ACCEPT_EDITS -> new SessionMode(id, "Accept edits", "Edit freely; ask before commands.");
      case AUTO -> new SessionMode(id, "Auto", "Edit, and run commands in the sandbox.");
      case BYPASS -> new SessionMode(id, "Bypass", "Do all that no rule denies.");
    };
  }
}
