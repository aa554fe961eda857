package dev.lungo.platform.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.StringReader;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads YAML as a JSON tree in which every scalar is text. */
final class YamlTree {
  private YamlTree() {}

  static JsonNode parse(String text) throws IOException {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(0); // An alias can make a small text a huge tree.
    try {
      return convert(new Yaml(options).compose(new StringReader(text)));
    } catch (YAMLException malformed) {
      throw new IOException(
          "it is not valid YAML: " + PlainText.line(String.valueOf(malformed.getMessage()), 200),
          malformed);
    }
  }

  private static JsonNode convert(@Nullable Node node) {
    ObjectNode object = Json.object();
    if (node instanceof ScalarNode scalar) {
      return object.textNode(scalar.getValue());
    } else if (node instanceof SequenceNode sequence) {
      return Json.array().addAll(sequence.getValue().stream().map(YamlTree::convert).toList());
    } else if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        object.set(convert(entry.getKeyNode()).asText(), convert(entry.getValueNode()));
      }
    }
    return object;
  }
}
