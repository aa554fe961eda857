/** JSON text to Jackson trees and back, for every package that reads or writes it. */
@NullMarked
package dev.lungo.platform.json;

import org.jspecify.annotations.NullMarked;
