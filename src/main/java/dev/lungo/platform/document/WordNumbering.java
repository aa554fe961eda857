package dev.lungo.platform.document;

import static dev.lungo.platform.document.OfficeFile.attribute;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Counts the numbered paragraphs of a Word document. The file holds only the rules for the numbers,
 * yet its text refers to them, as in "see 4.2".
 */
final class WordNumbering {
  private static final int LEVELS = 9;
  private static final String[] ROMAN = "m cm d cd c xc l xl x ix v iv i".split(" ");
  private static final int[] ROMAN_VALUES = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};

  /** The values of the elements, by what they are in and their name: {@code "list 2/0 start"}. */
  private final Map<String, String> rules = new HashMap<>();

  /** The current number at each level, or -1. The lists of one definition count together. */
  private final Map<String, int[]> counters = new HashMap<>();

  private String owner = "";
  private String level = "";

  /** Reads the definitions of lists, and the styles that put a paragraph into one. */
  void read(OfficeFile file, String document) throws IOException, XMLStreamException {
    for (String type : new String[] {"numbering", "styles"}) {
      for (String part : file.related(document, type)) {
        file.parse(part, this::readRule);
      }
    }
  }

  private void readRule(XMLStreamReader xml) {
    if (xml.isStartElement()) {
      switch (xml.getLocalName()) {
        case "abstractNum" -> enter("definition " + attribute(xml, "abstractNumId"));
        case "num" -> enter("list " + attribute(xml, "numId"));
        case "style" -> enter("style " + attribute(xml, "styleId"));
        case "lvl", "lvlOverride" -> level = "/" + attribute(xml, "ilvl");
        default -> rules.put(owner + level + " " + xml.getLocalName(), attribute(xml, "val"));
      }
    }
  }

  private void enter(String element) {
    owner = element;
    level = "";
  }

  /**
   * The label of the next paragraph with a space after it, such as "4.2 " or "- ". It is empty if
   * the paragraph is in no list.
   *
   * @param ownList the list that the paragraph names, or an empty string; likewise {@code ownLevel}
   */
  String next(String style, String ownList, String ownLevel) {
    String list = ownList.isEmpty() ? ofStyle(style, "numId") : ownList;
    String digit = ownLevel.isEmpty() ? ofStyle(style, "ilvl") : ownLevel;
    int depth = digit.matches("[0-8]") ? Integer.parseInt(digit) : 0;
    String label = rule(list, depth, "lvlText");
    if (list.isEmpty() || list.equals("0")) {
      return "";
    } else if (!label.contains("%") || rule(list, depth, "numFmt").equals("bullet")) {
      return "- ";
    }
    int[] numbers = count(list, depth);
    for (int at = 0; at <= depth; at++) {
      int number = numbers[at] < 0 ? start(list, at) : numbers[at];
      label = label.replace("%" + (at + 1), format(number, rule(list, at, "numFmt")));
    }
    return label + " ";
  }

  private int[] count(String list, int depth) {
    int[] numbers =
        counters.computeIfAbsent(
            definition(list), any -> new int[] {-1, -1, -1, -1, -1, -1, -1, -1, -1});
    String restart = rules.remove("list " + list + "/" + depth + " startOverride");
    if (restart != null && restart.matches("\\d{1,4}")) {
      numbers[depth] = Integer.parseInt(restart);
    } else {
      numbers[depth] = numbers[depth] < 0 ? start(list, depth) : numbers[depth] + 1;
    }
    Arrays.fill(numbers, depth + 1, LEVELS, -1);
    return numbers;
  }

  private int start(String list, int depth) {
    String start = rule(list, depth, "start");
    return start.matches("\\d{1,4}") ? Integer.parseInt(start) : 1;
  }

  private String definition(String list) {
    return "definition " + rules.get("list " + list + " abstractNumId");
  }

  /** A list may override its definition. */
  private String rule(String list, int depth, String name) {
    String rest = "/" + depth + " " + name;
    return rules.getOrDefault(
        "list " + list + rest, rules.getOrDefault(definition(list) + rest, ""));
  }

  /** A style inherits from the one that it is based on. */
  private String ofStyle(String style, String name) {
    String current = style;
    for (int step = 0; step < LEVELS && current != null; step++) {
      String value = rules.get("style " + current + " " + name);
      if (value != null) {
        return value;
      }
      current = rules.get("style " + current + " basedOn");
    }
    return "";
  }

  private static String format(int number, String format) {
    String text = Integer.toString(number);
    if (format.endsWith("Letter") && number > 0) {
      text = Character.toString('a' + (number - 1) % 26).repeat((number + 25) / 26);
    } else if (format.endsWith("Roman")) {
      StringBuilder roman = new StringBuilder();
      for (int at = 0, rest = number; at < ROMAN.length; rest %= ROMAN_VALUES[at++]) {
        roman.append(ROMAN[at].repeat(rest / ROMAN_VALUES[at]));
      }
      text = roman.toString();
    }
    return format.startsWith("upper") ? text.toUpperCase(Locale.ROOT) : text;
  }
}
