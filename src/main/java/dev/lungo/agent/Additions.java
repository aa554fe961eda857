package dev.lungo.agent;

import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Question;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Tool;
import dev.lungo.tool.ToolTraits;
import dev.lungo.tool.Toolbox;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an embedder adds to an agent, or leaves out of it.
 *
 * @param model null if the settings name an endpoint
 * @param asker null if no user can answer the model's questions
 * @param leftOut names of tools, lungo's or Claude Code's
 */
record Additions(
    @Nullable Model model,
    Approver approver,
    Question.@Nullable Asker asker,
    List<Tool> tools,
    List<Supervisor> supervisors,
    List<String> leftOut)
    implements Feature {
  boolean wants(String tool) {
    return leftOut.isEmpty() || leftOut.stream().noneMatch(ToolTraits.of(tool)::isCalled);
  }

  @Override
  public void start(Toolbox toolbox) {
    tools.forEach(toolbox::override);
  }
}
