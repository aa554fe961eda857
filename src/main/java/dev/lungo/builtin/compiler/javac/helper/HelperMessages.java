package dev.lungo.builtin.compiler.javac.helper;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.compiler.build.CompilerOptions;
import dev.lungo.builtin.compiler.build.PathFilter;
import dev.lungo.builtin.compiler.build.ResourceSet;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.compiler.errors.SourceChange;
import dev.lungo.platform.json.Json;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** The JSON in which lungo and the helper exchange values. */
public final class HelperMessages {
  private HelperMessages() {}

  /** All of a source set that compiling needs. */
  public static ObjectNode write(SourceSet set) {
    CompilerOptions options = set.compiler();
    ObjectNode json = Json.object().put("output", set.output().toString());
    json.put("module", set.moduleName()).put("complete", set.complete());
    json.put("jdk", options.jdk().toString()).put("jdkVersion", options.jdkVersion());
    json.put("release", options.release()).put("encoding", options.encoding());
    json.set("roots", array(set.roots()));
    json.set("includes", array(set.filter().includes()));
    json.set("excludes", array(set.filter().excludes()));
    json.set("generated", array(set.generated()));
    json.set("classPath", array(set.classPath()));
    json.set("modulePath", array(set.modulePath()));
    json.set("flags", array(options.flags()));
    json.set("processorPath", array(options.processorPath()));
    json.set("resources", array(set.resources().stream().map(ResourceSet::root).toList()));
    return json;
  }

  static SourceSet sourceSet(JsonNode json) {
    return new SourceSet(
        paths(json.path("roots")),
        new PathFilter(texts(json.path("includes")), texts(json.path("excludes"))),
        paths(json.path("generated")),
        Path.of(json.path("output").asText()),
        paths(json.path("classPath")),
        paths(json.path("modulePath")),
        json.path("module").asText(),
        new CompilerOptions(
            Path.of(json.path("jdk").asText()),
            json.path("jdkVersion").asInt(),
            json.path("release").asInt(),
            json.path("encoding").asText(),
            texts(json.path("flags")),
            paths(json.path("processorPath"))),
        paths(json.path("resources")).stream()
            .map(root -> new ResourceSet(root, PathFilter.ALL, "", List.of()))
            .toList(),
        json.path("complete").asBoolean(),
        List.of());
  }

  public static ArrayNode writeChanges(List<SourceChange> changes) {
    ArrayNode json = Json.array();
    changes.forEach(
        it -> json.addArray().add(it.file().toString()).add(it.before()).add(it.after()));
    return json;
  }

  static List<SourceChange> changes(JsonNode json) {
    return json.valueStream()
        .map(
            it ->
                new SourceChange(
                    Path.of(it.path(0).asText()), it.path(1).textValue(), it.path(2).textValue()))
        .toList();
  }

  static ArrayNode writeErrors(List<CompileError> errors) {
    ArrayNode json = Json.array();
    errors.forEach(
        it -> json.addArray().add(it.file().toString()).add(it.line()).add(it.message()));
    return json;
  }

  public static List<CompileError> errors(JsonNode json) {
    return json.valueStream()
        .map(
            it ->
                new CompileError(
                    Path.of(it.path(0).asText()), it.path(1).asInt(), it.path(2).asText()))
        .toList();
  }

  public static ArrayNode array(Collection<?> values) {
    ArrayNode json = Json.array();
    values.forEach(value -> json.add(value.toString()));
    return json;
  }

  static List<Path> paths(JsonNode json) {
    return texts(json).stream().map(Path::of).toList();
  }

  private static List<String> texts(JsonNode json) {
    return json.valueStream().map(JsonNode::asText).toList();
  }
}
