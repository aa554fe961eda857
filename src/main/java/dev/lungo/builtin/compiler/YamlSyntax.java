package dev.lungo.builtin.compiler;

import java.io.StringReader;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Checks YAML with SnakeYAML. It builds only the tree of nodes, so a tag creates no object. */
final class YamlSyntax {
  private YamlSyntax() {}

  static Optional<SyntaxProblem> check(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setTagInspector(tag -> true);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    // SnakeYAML refuses a tab between words, an escaped slash and a URL's query in braces,
    // which YAML allows.
    String plain = text.replace("\\\\", "__").replace("\\/", "/").replaceAll("\\?(?=\\w)", "_");
    // It also refuses a word in brackets that starts with a colon, a dot or slash in an anchor's
    // name, and Unity's mark on a document.
    plain =
        plain
            .replaceAll(":(?<=\\[:|[\\[,] :)(?=[:\\w])", "_")
            .replaceAll("(?m)^(--- !u!.*) stripped$", "$1");
    plain =
        Pattern.compile("[&*][\\w./-]+")
            .matcher(plain)
            .replaceAll(name -> name.group().replace('.', '_').replace('/', '_'));
    plain =
        plain.contains("\t")
            ? plain.replaceAll("\t(?:(?<=\\S {0,80}\t)\t*|[ \t]*+(?=\n))", " ")
            : plain;
    Composer documents =
        new Composer(
            new ParserImpl(new StreamReader(new StringReader(plain)), options),
            new Resolver(),
            options);
    try {
      Optional<SyntaxProblem> problem = Optional.empty();
      while (problem.isEmpty() && documents.checkNode()) {
        problem =
            repeatedKey(documents.getNode(), Collections.newSetFromMap(new IdentityHashMap<>()));
      }
      return problem;
    } catch (MarkedYAMLException broken) {
      return Optional.of(
          new SyntaxProblem(broken.getProblemMark().getLine() + 1, broken.getProblem()));
    }
  }

  /** Most programs silently use only the last value of a repeated key. */
  private static Optional<SyntaxProblem> repeatedKey(Node node, Set<Node> visited) {
    Optional<SyntaxProblem> problem = Optional.empty();
    if (node instanceof SequenceNode list && visited.add(list)) {
      for (Node item : list.getValue()) {
        problem = problem.or(() -> repeatedKey(item, visited));
      }
    } else if (node instanceof MappingNode map && visited.add(map)) {
      Set<String> keys = new HashSet<>();
      for (NodeTuple entry : map.getValue()) {
        if (entry.getKeyNode() instanceof ScalarNode key
            && !key.getTag().equals(Tag.MERGE)
            && !keys.add(key.getTag() + key.getValue())) {
          return Optional.of(
              new SyntaxProblem(
                  key.getStartMark().getLine() + 1, "duplicate key " + key.getValue()));
        }
        problem = problem.or(() -> repeatedKey(entry.getValueNode(), visited));
      }
    }
    return problem;
  }
}
