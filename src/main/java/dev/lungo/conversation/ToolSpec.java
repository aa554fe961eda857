package dev.lungo.conversation;

/**
 * How a tool is described to the model.
 *
 * @param schema the JSON Schema of its arguments, as JSON text
 */
public record ToolSpec(String name, String description, String schema) {}
