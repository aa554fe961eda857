package dev.lungo.extension.hook;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The points at which lungo runs hooks. */
enum HookEvent {
  SETUP("Setup", "init", "maintenance"),
  SESSION_START("SessionStart", "startup", "resume", "clear", "compact", "fork"),
  INSTRUCTIONS_LOADED(
      "InstructionsLoaded", "session_start", "nested_traversal", "path_glob_match", "include"),
  USER_PROMPT_SUBMIT("UserPromptSubmit"),
  USER_PROMPT_EXPANSION("UserPromptExpansion"),
  MESSAGE_DISPLAY("MessageDisplay"),
  PRE_TOOL_USE("PreToolUse"),
  PERMISSION_REQUEST("PermissionRequest"),
  PERMISSION_DENIED("PermissionDenied"),
  POST_TOOL_USE("PostToolUse"),
  POST_TOOL_USE_FAILURE("PostToolUseFailure"),
  POST_TOOL_BATCH("PostToolBatch"),
  NOTIFICATION("Notification", "permission_prompt", "idle_prompt", "elicitation_dialog"),
  ELICITATION("Elicitation"),
  ELICITATION_RESULT("ElicitationResult"),
  SUBAGENT_START("SubagentStart"),
  SUBAGENT_STOP("SubagentStop"),
  TASK_CREATED("TaskCreated"),
  TASK_COMPLETED("TaskCompleted"),
  STOP("Stop"),
  STOP_FAILURE("StopFailure"),
  CONFIG_CHANGE("ConfigChange", "user_settings", "project_settings", "local_settings"),
  CWD_CHANGED("CwdChanged"),
  DIRECTORY_ADDED("DirectoryAdded", "slash_command"),
  FILE_CHANGED("FileChanged"),
  WORKTREE_CREATE("WorktreeCreate"),
  WORKTREE_REMOVE("WorktreeRemove"),
  PRE_COMPACT("PreCompact", "manual", "auto"),
  POST_COMPACT("PostCompact", "manual", "auto"),
  PRE_MODEL_SWITCH("PreModelSwitch"),
  POST_MODEL_SWITCH("PostModelSwitch"),
  SESSION_END("SessionEnd", "clear", "resume", "prompt_input_exit", "other");

  /** Its name in the settings. */
  final String label;

  private final String kinds;

  HookEvent(String label, String... kinds) {
    this.label = label;
    this.kinds = String.join(" ", kinds);
  }

  /** All that its matcher is ever tested against; empty if that is not a fixed list. */
  List<String> kinds() {
    return kinds.isEmpty() ? List.of() : List.of(kinds.split(" "));
  }

  static Optional<HookEvent> named(String name) {
    return Stream.of(values()).filter(event -> event.label.equalsIgnoreCase(name)).findFirst();
  }

  /** Whether it concerns one call, so that its matcher names tools and {@code if} applies. */
  boolean isAboutCall() {
    return switch (this) {
      case PRE_TOOL_USE,
          PERMISSION_REQUEST,
          PERMISSION_DENIED,
          POST_TOOL_USE,
          POST_TOOL_USE_FAILURE ->
          true;
      default -> false;
    };
  }

  /** Whether plain text that a hook prints is for the model. */
  boolean takesPlainContext() {
    return this == SESSION_START
        || this == USER_PROMPT_SUBMIT
        || this == USER_PROMPT_EXPANSION
        || this == POST_MODEL_SWITCH;
  }

  /** Whether a hook can export variables for later commands, through {@code CLAUDE_ENV_FILE}. */
  boolean hasEnvFile() {
    return this == SETUP || this == SESSION_START || this == CWD_CHANGED || this == FILE_CHANGED;
  }

  /** Whether it fires before there is an agent or after it has ended. */
  boolean isAboutWorktree() {
    return this == WORKTREE_CREATE || this == WORKTREE_REMOVE;
  }

  /** Whether formatters run at it, whose changes undo must take back too. */
  boolean followsEdits() {
    return switch (this) {
      case POST_TOOL_USE,
          POST_TOOL_USE_FAILURE,
          POST_TOOL_BATCH,
          FILE_CHANGED,
          STOP,
          SUBAGENT_STOP ->
          true;
      default -> false;
    };
  }
}
