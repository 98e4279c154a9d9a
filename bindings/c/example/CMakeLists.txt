cmake_minimum_required(VERSION 3.16)
project(essl_example C CXX)
enable_testing()

set(ESSL_LIBRARY_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../../../target/release"
    CACHE PATH "Where `cargo build -p essl-c` left the libraries")
option(ESSL_SANITIZE "Build with AddressSanitizer" ON)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)
if(ESSL_SANITIZE)
    add_compile_options(-fsanitize=address -g)
    add_link_options(-fsanitize=address)
endif()

find_package(Threads REQUIRED)
foreach(kind STATIC SHARED)
    add_library(essl_${kind} ${kind} IMPORTED)
    set_target_properties(essl_${kind} PROPERTIES
        IMPORTED_LOCATION "${ESSL_LIBRARY_DIR}/${CMAKE_${kind}_LIBRARY_PREFIX}essl_c${CMAKE_${kind}_LIBRARY_SUFFIX}"
        IMPORTED_NO_SONAME ON
        INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/../include"
        INTERFACE_LINK_LIBRARIES "Threads::Threads;${CMAKE_DL_LIBS};m")
endforeach()

add_executable(translate translate.c)
target_link_libraries(translate essl_SHARED)
add_test(NAME translate COMMAND translate)

add_executable(engine engine.cpp)
target_link_libraries(engine essl_STATIC)
add_test(NAME engine COMMAND engine)
