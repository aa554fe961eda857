package dev.lungo.tool;

import dev.lungo.tool.ToolTraits.Kind;
import dev.lungo.tool.ToolTraits.Rules;
import java.util.List;
import java.util.Map;

/**
 * The one table of the built-in tools' {@link ToolTraits}, with the names that models have learnt
 * for them from Claude Code, Codex, Gemini CLI, Qwen Code, pi, opencode and others. Names are
 * separated by spaces. Letter case, {@code _} and {@code -} do not count, so {@code file_path} also
 * stands for {@code filePath}. What needs more than another name is in {@link ArgumentHabits}.
 */
final class ToolTable {
  private static final Map<String, String> FILE_ARGUMENTS =
      Map.of("path", "file_path", "old_text", "old_string", "new_text", "new_string");
  private static final String FOLDER = "dir_path directory dir folder target_directory";
  private static final String IGNORE_RULES =
      "respect_git_ignore respect_gemini_ignore file_filtering_options no_ignore";

  /** Holds for every tool whose arguments are a record, after the tool's own row. */
  static final ToolTraits COMMON =
      new ToolTraits("")
          .argument("path", "file_path file filename target_file absolute_path notebook_path")
          .argument("old_text", "old_string old_str old search find")
          .argument("new_text", "new_string new_str new replace replacement insert_text")
          .argument("command", "cmd")
          .argument("background", "run_in_background is_background")
          .argument("state", "status")
          .rewrites("state=in_progress state=doing", "state=active")
          .rewrites("state=completed state=complete", "state=done")
          .rewrites("state=not_started state=todo state=blocked", "state=pending")
          .ignores("description explanation justification instruction reason title");

  static final List<ToolTraits> ROWS =
      List.of(
          new ToolTraits("read_file", "read", Kind.READ, Rules.READ_PATH)
              .claude(FILE_ARGUMENTS, "Read")
              .alsoCalled("view view_file view_image open_file cat file_read read_text_file")
              .argument("offset", "start_line line_start start_line_one_indexed start from_line")
              .argument("end_line", "line_end end_line_one_indexed_inclusive end to_line")
              .argument("limit", "max_lines num_lines line_count")
              .ignores("mode=slice should_read_entire_file=false detail column=0 limit=-1")
              .forExplorer(),
          new ToolTraits("read_many_files", "read", Kind.READ, Rules.NAME)
              .alsoCalled("read_files read_multiple_files")
              .argument("paths", "include files file_paths path")
              .ignores("recursive use_default_excludes " + IGNORE_RULES)
              .partOf("read_file")
              .forExplorer(),
          new ToolTraits("list_files", "list", Kind.SEARCH, Rules.READ_PATH)
              .claude(Map.of("glob", "pattern"), "Glob", "LS")
              .alsoCalled("find find_files glob_file_search print_tree tree")
              .alsoCalled("ls list list_dir list_directory", "depth=1")
              .argument("path", FOLDER)
              .argument("glob", "pattern glob_pattern include")
              .argument("exclude", "ignore ignore_globs")
              .argument("depth", "max_depth")
              .argument("limit", "max_results head_limit")
              .rewrites("recursive=true", "depth=1000")
              .rewrites("recursive=false", "depth=1")
              .ignores("recursive offset=1 case_sensitive=true respect_git_ignore=true")
              .reports("case_sensitive " + IGNORE_RULES)
              .forExplorer(),
          new ToolTraits("search_code", "search", Kind.SEARCH, Rules.READ_PATH)
              .claude(Map.of("ignore_case", "-i"), "Grep")
              .alsoCalled("search search_files search_text rg ripgrep")
              .alsoCalled("grep_search search_file_content", "ignore_case=true")
              .alsoCalled("grep_files", "names_only=true")
              .argument("pattern", "query regex")
              .argument("path", FOLDER)
              .argument("glob", "include include_pattern file_pattern")
              .argument("context", "context_lines")
              .argument("ignore_case", "-i case_insensitive")
              .argument("literal", "fixed_strings -F")
              .argument("limit", "head_limit max_results total_max_matches")
              .rewrites("case_sensitive=true", "ignore_case=false")
              .rewrites("case_sensitive=false", "ignore_case=true")
              .rewrites("is_regexp=false is_regex=false", "literal=true")
              .rewrites("output_mode=files_with_matches output_mode=count", "names_only=true")
              .rewrites("-l=true", "names_only=true")
              .ignores("output_mode=content -n is_regexp is_regex no_ignore=false")
              .reports("max_matches_per_file -o " + IGNORE_RULES)
              .forExplorer(),
          new ToolTraits("outline").forExplorer(),
          new ToolTraits("edit_file", "edit", Kind.EDIT, Rules.EDIT_PATH)
              .claude(FILE_ARGUMENTS, "Edit", "MultiEdit", "NotebookEdit")
              .alsoCalled("replace str_replace search_replace replace_string_in_file file_edit")
              .alsoCalled("delete_file", "delete=true")
              .argument("replace_all", "allow_multiple")
              .argument("edits", "changes replacements")
              .ignores("expected_replacements=0"),
          new ToolTraits("write_file", "write", Kind.EDIT, Rules.EDIT_PATH)
              .claude(FILE_ARGUMENTS, "Write")
              .alsoCalled("create create_file write_to_file file_write")
              .argument("content", "contents file_text text")
              .ignores("overwrite=true append=false mode=w mode=overwrite record_as_artifact")
              .ignores("encoding=utf8 encoding=utf-8"),
          new ToolTraits("apply_patch", "patch", Kind.EDIT, Rules.NAME)
              .alsoCalled("patch")
              .argument("input", "patch patch_text diff content command")
              .argument("folder", "workdir cwd")
              .partOf("edit_file"),
          new ToolTraits("run_command", "run", Kind.EXECUTE, Rules.COMMAND)
              .claude(Map.of("background", "run_in_background"), "Bash")
              .alsoCalled(
                  "shell shell_command local_shell exec exec_command execute_command execute_bash"
                      + " run run_shell_command run_terminal_cmd run_in_terminal terminal")
              .argument("command", "script")
              .argument("workdir", "cwd working_directory working_dir " + FOLDER)
              .argument("outside", "dangerously_disable_sandbox with_escalated_permissions")
              .rewrites("sandbox_permissions=require_escalated", "outside=true")
              .ignores("sandbox_permissions=use_default prefix_rule login max_output_tokens")
              .ignores("tty=false shell=bash shell=/bin/bash requires_approval security_risk")
              .reports("tty shell"),
          new ToolTraits("run_tests", "test", Kind.EXECUTE, Rules.NAME)
              .alsoCalled("run_test")
              .argument("tests", "test test_name test_class class pattern filter name path files")
              .partOf("run_command"),
          new ToolTraits("job")
              .alsoInRules("BashOutput", "KillShell")
              .alsoCalled("bash_output task_output", "action=read")
              .alsoCalled("kill_shell kill_bash task_stop", "action=stop")
              .alsoCalled("write_stdin", "action=wait")
              .argument("id", "job_id bash_id shell_id task_id session_id")
              .rewrites("block=true", "action=wait")
              .rewrites("action=kill chars=\u0003", "action=stop")
              .ignores("block=false max_output_tokens")
              .reports("filter"),
          new ToolTraits("web_fetch", "fetch", Kind.FETCH, Rules.DOMAIN)
              .claude("WebFetch")
              .alsoCalled("fetch fetch_url")
              .ignores("format=markdown format=text timeout")
              .reports("format"),
          new ToolTraits("storage"),
          new ToolTraits("skill")
              .claude(Map.of("name", "skill"), "Skill")
              .alsoCalled("activate_skill")
              .argument("name", "skill command"),
          new ToolTraits("load_tools", "load", Kind.OTHER, Rules.NAME)
              .alsoCalled("tool_search")
              .ignores("max_results"),
          new ToolTraits("update_plan", "plan", Kind.PLAN, Rules.NAME)
              .claude(Map.of("steps", "todos", "text", "content"), "TodoWrite")
              .alsoCalled("write_todos")
              .argument("steps", "todos plan")
              .argument("text", "content step description title")
              .ignores("id active_form priority merge=false")
              .parentOnly(),
          new ToolTraits("ask_user", "ask", Kind.OTHER, Rules.NAME)
              .claude("AskUserQuestion")
              .alsoCalled("request_user_input ask_question ask_questions ask_followup_question")
              .alsoCalled("question ask_human")
              .parentOnly(),
          new ToolTraits("remember").alsoCalled("save_memory").parentOnly(),
          new ToolTraits("subagent", "subagent", Kind.OTHER, Rules.ROLE)
              .claude(Map.of("agent", "subagent_type"), "Agent", "Task")
              .alsoCalled("task agent spawn_agent", "agent=implementer")
              .argument("agent", "subagent_type agent_type")
              .argument("prompt", "message")
              .ignores("command run_in_background=false")
              .reports("model run_in_background max_turns")
              .parentOnly(),
          // The model cannot call these two. They name questions that lungo asks the user.
          new ToolTraits("undo"),
          new ToolTraits("exit_plan_mode", "exit_plan_mode", Kind.SWITCH_MODE, Rules.NONE));

  private ToolTable() {}
}
