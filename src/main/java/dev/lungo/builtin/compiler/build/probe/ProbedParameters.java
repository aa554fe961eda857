package dev.lungo.builtin.compiler.build.probe;

import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Resource;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/**
 * The values that Maven would give a mojo's parameters. A value is text, or a list of pairs of an
 * element's name and its value. An attribute is a pair whose name begins with {@code @}.
 */
final class ProbedParameters {
  final Map<String, Object> values = new LinkedHashMap<>();

  /** The parameters that do not have their default value. */
  final List<String> changed = new ArrayList<>();

  private final PluginParameterExpressionEvaluator evaluator;

  ProbedParameters(MavenSession session, MojoExecution mojo) {
    evaluator = new PluginParameterExpressionEvaluator(session, mojo);
    Xpp3Dom configuration = mojo.getConfiguration();
    for (Xpp3Dom parameter : configuration == null ? new Xpp3Dom[0] : configuration.getChildren()) {
      Object usual = evaluate(parameter.getAttribute("default-value"));
      Object given =
          parameter.getChildCount() > 0 ? children(parameter) : evaluate(parameter.getValue());
      if (given != null && !given.equals("") && !given.equals(usual)) {
        changed.add(parameter.getName());
        values.put(parameter.getName(), given);
      } else if (usual != null) {
        values.put(parameter.getName(), usual);
      }
    }
  }

  String text(String name) {
    return text(values.get(name));
  }

  /** The value itself if it is text, and otherwise empty. */
  static String text(@Nullable Object value) {
    return value instanceof String text ? text : "";
  }

  /** A list's values, each under its element's name. */
  static List<Map.Entry<String, Object>> elements(@Nullable Object value) {
    List<Map.Entry<String, Object>> elements = new ArrayList<>();
    for (Object element : value instanceof List<?> list ? list : List.of()) {
      List<?> pair = (List<?>) element;
      elements.add(Map.entry((String) pair.get(0), pair.get(1)));
    }
    return elements;
  }

  static Map<String, Object> members(@Nullable Object value) {
    Map<String, Object> members = new LinkedHashMap<>();
    elements(value).forEach(element -> members.put(element.getKey(), element.getValue()));
    return members;
  }

  private List<Object> children(Xpp3Dom parent) {
    List<Object> pairs = new ArrayList<>();
    for (Xpp3Dom child : parent.getChildren()) {
      List<Object> inner = children(child);
      if (child.getValue() == null || child.getValue().isBlank()) {
        for (String name : child.getAttributeNames()) {
          if (!name.startsWith("combine.")) {
            inner.add(List.of("@" + name, evaluateOrKeep(child.getAttribute(name))));
          }
        }
      }
      pairs.add(
          List.of(child.getName(), inner.isEmpty() ? evaluateOrKeep(child.getValue()) : inner));
    }
    return pairs;
  }

  /** An expression without a value stays, since a plugin may set it while the build runs. */
  private Object evaluateOrKeep(@Nullable String expression) {
    return Objects.requireNonNullElse(evaluate(expression), Objects.toString(expression, ""));
  }

  @Nullable Object evaluate(@Nullable String expression) {
    try {
      return expression == null ? null : plain(evaluator.evaluate(expression));
    } catch (ExpressionEvaluationException failure) {
      return expression;
    }
  }

  /** Null for Maven's own objects, such as the project. */
  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Collection<?> list) {
      return list.stream()
          .map(ProbedParameters::plain)
          .filter(Objects::nonNull)
          .map(element -> List.of("element", element))
          .toList();
    } else if (value instanceof Resource resource) {
      return List.of(
          List.of("directory", Objects.toString(resource.getDirectory(), "")),
          List.of("targetPath", Objects.toString(resource.getTargetPath(), "")),
          List.of("filtering", String.valueOf(resource.isFiltering())),
          List.of("includes", Objects.requireNonNull(plain(resource.getIncludes()))),
          List.of("excludes", Objects.requireNonNull(plain(resource.getExcludes()))));
    }
    return value instanceof String
            || value instanceof File
            || value instanceof Boolean
            || value instanceof Number
        ? value.toString()
        : null;
  }
}
