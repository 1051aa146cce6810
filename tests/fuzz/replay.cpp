// Stands in for libFuzzer: gives each file on the command line to the target.
#include <cstdio>
#include <fstream>
#include <iterator>

#include "playground.hpp"

int main(int argc, char** argv) {
  ledge::test::require(argc > 1, "there is a file to replay");
  for (const char* path : std::span(argv + 1, argv + argc)) {
    std::fprintf(stderr, "%s\n", path);
    std::ifstream file(path, std::ios::binary);
    ledge::test::require(file.is_open(), "the file opens");
    const std::vector<std::uint8_t> input(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(input.data(), input.size());
  }
}
