package dev.lungo.provider.endpoint;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;

/** The fields of a request that set a provider's reasoning effort, or switch reasoning off. */
public enum ReasoningSwitch {
  EFFORT("{'reasoning_effort':'LEVEL'}", "{'reasoning_effort':'none'}"),
  NESTED_EFFORT("{'reasoning':{'effort':'LEVEL'}}", "{'reasoning':{'effort':'none'}}"),
  THINKING("{'thinking':{'type':'enabled'}}", "{'thinking':{'type':'disabled'}}"),
  THINKING_WITH_EFFORT(
      "{'thinking':{'type':'enabled'},'reasoning_effort':'LEVEL'}",
      "{'thinking':{'type':'disabled'}}"),
  THINKING_RETAINED(
      "{'thinking':{'type':'enabled','clear_thinking':false},'reasoning_effort':'LEVEL'}",
      "{'thinking':{'type':'disabled'}}"),
  ENABLE_THINKING(
      "{'enable_thinking':true,'reasoning_effort':'LEVEL'}", "{'enable_thinking':false}"),
  CHAT_TEMPLATE(
      "{'chat_template_kwargs':{'enable_thinking':true,'reasoning_effort':'LEVEL'}}",
      "{'chat_template_kwargs':{'enable_thinking':false}}");

  private final String on;
  private final String off;

  ReasoningSwitch(String on, String off) {
    this.on = on;
    this.off = off;
  }

  /** No fields for an empty level, which leaves the choice to the server. */
  public ObjectNode fields(String level) {
    String fields = level.equals("none") ? off : on.replace("LEVEL", level);
    return level.isEmpty() ? Json.object() : LenientJson.object(fields.replace('\'', '"'));
  }
}
