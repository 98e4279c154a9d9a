struct Light
//     ^^^^^ error[syntax] expected `{` after this
    float power;
};

float twice(float x)
//                 ^ error[syntax] expected `{` after this
    return 2.0 * x;
}

float sum(float x) {
    for (int i = 0; i < 4; i++)
        x += 1.0;
    }
    return x;
//  ^^^^^^ error[syntax] outside any function
}

void main() {
    gl_PointSize = twice(sum(1.0));
}
}
//<- error[syntax] closes nothing
